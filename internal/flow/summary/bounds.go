package summary

// The bounds on the size of a summary. They keep facts small, and let the summaries of a cycle of calls settle.
const (
	// MaxDepth bounds the fields and elements on the way to an input of which a summary says where it goes.
	MaxDepth = 4
	// MaxHandleDepth is the same for a handle that is released, or is passed to callers. There are far fewer of those.
	MaxHandleDepth = 8
	// MaxCases is the length from which a list of exits or cases joins guards, since a caller forks on each entry.
	// An acquire with more yields than this is undecided.
	MaxCases = 6
	// MaxHolders bounds the places where one value is said to be kept. Past it, what becomes of the value is undecided.
	MaxHolders = 4
)
