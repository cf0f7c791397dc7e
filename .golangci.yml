# Needs a golangci-lint with the pairlint plugin: .ci/run builds one, and so
# does "golangci-lint custom".
version: "2"

linters:
  default: standard
  enable:
    - depguard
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
    depguard:
      rules:
        # The engine knows the rules, cgo's names and the names of the checks, and nothing else of the project.
        engine:
          list-mode: lax
          files: ["**/internal/flow/**", "!$test"]
          allow: [github.com/pairlint/pairlint/internal/flow, github.com/pairlint/pairlint/rules, github.com/pairlint/pairlint/internal/code/cgo, github.com/pairlint/pairlint/internal/report/finding]
          deny:
            - { pkg: github.com/pairlint/pairlint }
            - { pkg: os, desc: the engine reads no files and prints nothing }
            - { pkg: log, desc: the engine prints nothing }
        outside:
          list-mode: lax
          files: ["!**/internal/flow/**", "!$test"]
          allow: [github.com/pairlint/pairlint/internal/flow/assumption, github.com/pairlint/pairlint/internal/flow/summary$, github.com/pairlint/pairlint/internal/flow/verdict]
          deny: [{ pkg: github.com/pairlint/pairlint/internal/flow/, desc: the engine's layers are its own }]
        inference:
          files: ["**/internal/infer/**", "!$test"]
          deny: [{ pkg: github.com/pairlint/pairlint/internal/flow, desc: the engine gets inferred pairs as rules }]
        # Each layer of the engine imports only the ones that it lists, which come before it.
        assumption:
          list-mode: lax
          files: ["**/flow/assumption/*.go", "!$test"]
          deny: &layers [{ pkg: github.com/pairlint/pairlint/internal/flow, desc: imports in the engine go one way }]
        summary:
          list-mode: lax
          files: ["**/flow/summary/*.go", "!$test"]
          deny: *layers
          allow: [&assumption github.com/pairlint/pairlint/internal/flow/assumption$]
        hash:
          list-mode: lax
          files: ["**/flow/hash/*.go", "!$test"]
          deny: *layers
          allow: [&summary github.com/pairlint/pairlint/internal/flow/summary$]
        verdict:
          list-mode: lax
          files: ["**/flow/verdict/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *summary]
        ir:
          list-mode: lax
          files: ["**/flow/ir/*.go", "!$test"]
          deny: *layers
          allow: [&hash github.com/pairlint/pairlint/internal/flow/hash$, *summary]
        model:
          list-mode: lax
          files: ["**/flow/model/*.go", "!$test"]
          deny: *layers
          allow: [&ir github.com/pairlint/pairlint/internal/flow/ir$, *summary]
        origin:
          list-mode: lax
          files: ["**/flow/origin/*.go", "!$test"]
          deny: *layers
          allow: [*ir, *summary, &model github.com/pairlint/pairlint/internal/flow/model$]
        firstpass:
          list-mode: lax
          files: ["**/flow/firstpass/*.go", "!$test"]
          deny: *layers
          allow: [*ir, *model, *summary]
        term:
          list-mode: lax
          files: ["**/flow/term/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *hash, *ir, *summary]
        owner:
          list-mode: lax
          files: ["**/flow/owner/*.go", "!$test"]
          deny: *layers
          allow:
            [*hash, *ir, *model, *summary, &verdict github.com/pairlint/pairlint/internal/flow/verdict$,
             &term github.com/pairlint/pairlint/internal/flow/term$]
        state:
          list-mode: lax
          files: ["**/flow/state/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *hash, *ir, *model, *summary, *term, *verdict,
             &firstpass github.com/pairlint/pairlint/internal/flow/firstpass$]
        memory:
          list-mode: lax
          files: ["**/flow/memory/*.go", "!$test"]
          deny: *layers
          allow: [*hash, *ir, *model, &state github.com/pairlint/pairlint/internal/flow/state$, *summary, *term]
        merge:
          list-mode: lax
          files: ["**/flow/merge/*.go", "!$test"]
          deny: *layers
          allow: [*hash, *ir, *model, *state, *summary, *term]
        exits:
          list-mode: lax
          files: ["**/flow/exits/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *ir, *state, *summary, *term,
             &memory github.com/pairlint/pairlint/internal/flow/memory$,
             &merge github.com/pairlint/pairlint/internal/flow/merge$]
        effects:
          list-mode: lax
          files: ["**/flow/effects/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *hash, *ir, *memory, *model, *state, *summary, *term, *verdict,
             &exits github.com/pairlint/pairlint/internal/flow/exits$,
             &owner github.com/pairlint/pairlint/internal/flow/owner$]
        panics:
          list-mode: lax
          files: ["**/flow/panics/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *exits, *ir, *memory, *state, *summary, *term, &origin github.com/pairlint/pairlint/internal/flow/origin$]
        interp:
          list-mode: lax
          files: ["**/flow/interp/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *exits, *firstpass, *hash, *ir, *memory, *merge, *model, *origin, *owner, *state, *summary, *term, *verdict,
             &effects github.com/pairlint/pairlint/internal/flow/effects$,
             github.com/pairlint/pairlint/internal/flow/panics$]
        scan:
          list-mode: lax
          files: ["**/flow/scan/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *effects, *hash, *ir, *merge, *model, *owner, *state, *summary, *term,
             &interp github.com/pairlint/pairlint/internal/flow/interp$]
        follow:
          list-mode: lax
          files: ["**/flow/follow/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *effects, *hash, *interp, *ir, *memory, *merge, *model, *state, *summary, *term, *verdict]
        summarize:
          list-mode: lax
          files: ["**/flow/summarize/*.go", "!$test"]
          deny: *layers
          allow:
            [*assumption, *effects, *firstpass, *interp, *ir, *model, *summary,
             &follow github.com/pairlint/pairlint/internal/flow/follow$,
             &scan github.com/pairlint/pairlint/internal/flow/scan$]
        judge:
          list-mode: lax
          files: ["**/flow/judge/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *effects, *follow, *interp, *ir, *model, *owner, *state, *summary, *term, *verdict]
        review:
          list-mode: lax
          files: ["**/flow/review/*.go", "!$test"]
          deny: *layers
          allow: [*assumption, *follow, *interp, *ir, *model, *owner, *summary, *verdict, github.com/pairlint/pairlint/internal/flow/judge$]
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
