"""Notebooks that run and read well anywhere: in plain Jupyter, VS Code or Colab, in any folder.

It needs no Sphinx, because both the site's build and `mlcourse export` use it.
"""
