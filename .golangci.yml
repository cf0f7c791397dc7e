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
        # Cleaning up what was only read, or is temporary.
        - (*os.File).Close
        - os.RemoveAll
    staticcheck:
      checks: [all, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001] # the defaults, less De Morgan's law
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
