package summary

// MaxDepth bounds the fields and elements on the way to an input of which a summary says where it goes.
const MaxDepth = 4

// MaxHandleDepth is the same for a handle that is released, or is passed to callers. There are far fewer of those.
const MaxHandleDepth = 8

const MaxCases = 6

const MaxHolders = 4
