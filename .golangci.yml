# Needs a golangci-lint with the pairlint plugin: .ci/run builds one, and so
# does "golangci-lint custom".
version: "2"

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - pairlint
    - revive
    - unconvert
  settings:
    custom:
      pairlint:
        type: module
        description: Reports resources that are acquired and not released.
    errcheck:
      exclude-functions:
        # A buffered writer keeps its error for Flush, and the rest is standard error.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*os.File).Close
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
  exclusions:
    # golangci-lint drops findings in generated files unless told otherwise.
    generated: disable

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
