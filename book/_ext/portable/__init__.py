"""Notebooks that run and read well anywhere: in plain Jupyter, VS Code or Colab, in any folder.

It needs no Sphinx, because the site's build, `mlcourse export` and `mlcourse release` use it.
"""
