package res

type Handle struct{ err error }

func Open() (*Handle, error) { return new(Handle), nil }
func Get() *Handle           { return new(Handle) }

func (h *Handle) Read() error  { return h.err }
func (h *Handle) Close() error { return h.err }

type Mutex struct{ held bool }

func (m *Mutex) Lock()   { m.held = true }
func (m *Mutex) Unlock() { m.held = false }

func Borrow(h *Handle) error { return h.Read() }
