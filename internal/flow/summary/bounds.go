package summary

// MaxDepth bounds the fields and elements on a path that a summary names.
const MaxDepth = 4

const MaxCases = 6

const MaxHolders = 4
