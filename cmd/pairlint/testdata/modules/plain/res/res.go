package res

type Handle struct{ open bool }

func Open() *Handle { return &Handle{open: true} }

func (h *Handle) Close() { h.open = false }
