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

func MustClose(h *Handle) {
	if err := h.Close(); err != nil {
		panic(err)
	}
}

type (
	Context interface {
		Done() <-chan struct{}
		Err() error
	}
	CancelFunc func()
)

func WithCancel(parent Context) (Context, CancelFunc) { return parent, func() {} }

type TCPConn struct{ err error }

func Dial() *TCPConn      { return new(TCPConn) }
func (c *TCPConn) Close() {}

var watched = make(chan *TCPConn)

func (c *TCPConn) Exec() error {
	watched <- c
	return c.err
}

type Pool struct{ idle *TCPConn }

func (p *Pool) Close()           { p.idle.Close() }
func (c *TCPConn) AddTo(p *Pool) { p.idle = c }

// A Client is no handle of a rule's, but holds one.
type Client struct{ conn *TCPConn }

func Connect() *Client   { return &Client{conn: Dial()} }
func (c *Client) Close() { c.conn.Close() }

func (c *Client) Exec() error {
	watched <- c.conn
	return nil
}

func (h *Handle) Bytes() []byte { return nil }

type Job struct{ id int }

func Start(*Handle) *Job { return new(Job) }
func (*Job) Wait()       {}
func Offer(*Handle) bool { return len(watched) > 0 }
func Sync()              {}

type Tx struct{ done bool }

func (c *TCPConn) Begin() *Tx { return new(Tx) }
func (t *Tx) Finish()         { t.done = true }

type Upload struct{ err error }

func NewUpload() *Upload                      { return new(Upload) }
func (u *Upload) Write(p []byte) (int, error) { return len(p), u.err }
func (u *Upload) Close() error                { return u.err }

type Batch struct{ err error }

func NewBatch() *Batch          { return new(Batch) }
func (b *Batch) Commit() error  { return b.err }
func (b *Batch) Discard() error { return b.err }

type Cursor struct{ err error }

func (c *TCPConn) Open() *Cursor { return new(Cursor) }
func (c *Cursor) Next() error    { return c.err }
func (c *Cursor) Close()         {}

type Buffer struct{ Size int }

func GetBuffer() *Buffer { return new(Buffer) }
func PutBuffer(*Buffer)  {}
func (b *Buffer) Fill() error {
	b.Size++
	return Step()
}
func (b *Buffer) Reset()   { b.Size = 0 }
func (b *Buffer) Cap() int { return b.Size }

type Session struct{ err error }

func GetSession() *Session    { return new(Session) }
func PutSession(*Session)     {}
func (s *Session) Ask() error { return s.err }
func (s *Session) Close()     {}

type Server struct{ running bool }

func NewServer() *Server { return new(Server) }
func (s *Server) Start() { s.running = true }
func (s *Server) Stop()  { s.running = false }
func (s *Server) Close() {}

var last Handle

func Step() error { return last.err }
