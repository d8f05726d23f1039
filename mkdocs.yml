site_name: Walkscope
site_description: A dashboard that shows biologists how a random walk sees their network
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

# The navigation is the contents on docs/index.md.
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/
watch: [README.md, CHANGELOG.md]

theme:
  name: material
  font: false  # it would come from another host
  logo: logo.svg
  favicon: logo.svg
  features: [content.code.copy, navigation.footer, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: white, accent: indigo}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: white, accent: indigo}
extra:
  generator: false

markdown_extensions:
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_section_style: list
            filters: ["!^_"]
            force_inspection: true  # so that a default shows as its value
            heading_level: 3
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
