- id: kbcheck-fmt
  name: kbcheck fmt
  description: Normalize punctuation in Markdown and MDX prose
  language: rust
  entry: kbcheck fmt
  files: (?i)\.(md|mdx|markdown)$
  require_serial: true

# Deleting an image or a page breaks links in files that the commit does not touch.
- id: kbcheck
  name: kbcheck
  description: Check what the staged changes break, in any page of the knowledge base
  language: rust
  entry: kbcheck check --staged --format concise
  pass_filenames: false
  always_run: true
