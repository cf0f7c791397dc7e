package shapes

// resSource declares the pairs of every shape, and the inputs that an analysis
// cannot predict.
const resSource = `package res

// Seed is set by the program's user.
var Seed uint64

// Live counts the handles that are not yet released.
var Live int

var notes int

func Next() int {
	Seed = Seed*6364136223846793005 + 1442695040888963407
	return int(Seed >> 40)
}

func Flag() bool { return Next()&1 == 1 }

func Note(n int) { notes += n }

type failure struct{}

func (failure) Error() string { return "failed" }

func fail() error {
	if Next()%16 == 0 {
		return failure{}
	}
	return nil
}

// A Handle must be closed exactly once.
type Handle struct{ uses int }

//pairlint:acquire
func New() *Handle {
	Live++
	return new(Handle)
}

//pairlint:acquire
func Open() (*Handle, error) {
	if err := fail(); err != nil {
		return nil, err
	}
	Live++
	return new(Handle), nil
}

func (h *Handle) Use() error {
	h.uses++
	return fail()
}

//pairlint:release
func (h *Handle) Close() { Live-- }

// A File may be closed again.
type File struct{ closed bool }

//pairlint:acquire
func Create() *File {
	Live++
	return new(File)
}

//pairlint:release repeat
func (f *File) Close() {
	if !f.closed {
		f.closed = true
		Live--
	}
}
`
