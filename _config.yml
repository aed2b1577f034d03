# Jupyter Book 1.x. The launch buttons are set from the environment: see docs/publishing.md.
# The title and author appear on the site, the slides and the PDF.
title: Machine Learning, Step by Step
author: the mlcourse contributors
logo: book/_static/logo.svg

# Only the pages in _toc.yml are published: never the solutions in assignments/.
only_build_toc_files: true
exclude_patterns: [".*", assignments, benchmarks, dist, docs, mlcourse, mlgrader, node_modules, scripts, tests]

# Notebooks are committed with their outputs, and nbval proves those current.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/logo.svg
  use_multitoc_numbering: true # chapters are numbered through the whole book

latex:
  use_jupyterbook_latex: false

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx.ext.mathjax]
  local_extensions:
    course_site: book/_ext
  recursive_update: true
  config:
    language: en
    html_static_path: [book/_static]
    html_css_files: [page.css, cells.css, boxes.css, print.css]
    html_js_files:
      - [download.js, {defer: defer}]
      - [figures.js, {defer: defer}]
      - [navigation.js, {defer: defer}]
      - [printing.js, {defer: defer}]
      - [scrolling.js, {defer: defer}]
    templates_path: [book/_templates]
    html_scaled_image_link: false
    mathjax3_config: {options: {menuOptions: {settings: {inTabOrder: false}}}}
    html_context: {default_mode: auto}
    html_secnumber_suffix: "\u2002" # an en space
    numfig: false
    html_use_index: false
    html_domain_indices: false
    html_theme_options:
      logo:
        alt_text: ""
      navbar_persistent: [] # else there are two search boxes, and the phone menu is dead
      use_fullscreen_button: false
      toc_title: On this page
      footer_content_items: [author.html, extra-footer.html, notices-link.html]
      extra_footer: Text under CC BY 4.0, code under the MIT licence. Each data set keeps its own notice.
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: github-dark-high-contrast
    myst_heading_anchors: 3
    nb_mime_priority_overrides: [["*", text/html, 5]] # a stepper's HTML, not its widget view
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    toc_object_entries: false
