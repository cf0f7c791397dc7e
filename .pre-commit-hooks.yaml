- id: pairlint
  name: pairlint
  description: Reports resources that are acquired and not released, in Go and cgo.
  entry: pairlint hook
  language: golang
  files: '(\.(go|c|h)|(^|/)(go\.mod|go\.work|\.pairlint\.toml|\.pairlint-baseline\.json))$'
  # A commit that only deletes files passes no names; the hook asks git for those.
  always_run: true
  require_serial: true
