- id: mdl-ls-check
  name: Check Warcraft III models
  entry: mdl-ls check --output-format concise --min-severity warning
  language: python
  files: (?i)\.(mdl|doo)$
# Apart, because `.mdx` is also the extension of Markdown with JSX.
- id: mdl-ls-check-mdx
  name: Check binary Warcraft III models
  entry: mdl-ls check --output-format concise --min-severity warning
  language: python
  files: (?i)\.mdx$
- id: mdl-ls-format
  name: Format Warcraft III models
  entry: mdl-ls format
  language: python
  files: (?i)\.mdl$
