# The `--` lets a file's name start with a dash. Each hook is run once, since mdl-ls uses all cores by itself.
- id: mdl-ls-check
  name: Check Warcraft III models
  entry: mdl-ls check --output-format concise --min-severity warning
  args: ["--"]
  language: python
  require_serial: true
  files: (?i)\.(mdl|doo)$
# Apart, because `.mdx` is also the extension of Markdown with JSX.
- id: mdl-ls-check-mdx
  name: Check binary Warcraft III models
  entry: mdl-ls check --output-format concise --min-severity warning
  args: ["--"]
  language: python
  require_serial: true
  files: (?i)\.mdx$
- id: mdl-ls-format
  name: Format Warcraft III models
  entry: mdl-ls format
  args: ["--"]
  language: python
  require_serial: true
  files: (?i)\.mdl$
