# "golangci-lint custom" builds bin/custom-gcl from this file.
# In another project, set path to a checkout of pairlint, or replace it with a version.
version: v2.15.0
destination: bin
plugins:
  - module: github.com/pairlint/pairlint
    import: github.com/pairlint/pairlint/golangci
    path: .
