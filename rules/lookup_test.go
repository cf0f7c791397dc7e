package rules

import (
	"go/types"
	"reflect"
	"slices"
	"testing"
)

func TestDefaultsFollowTheSignature(t *testing.T) {
	pkg := world{}.add(t, "a.org/p", `package p
		type T struct{ Body *T }
		type Pool struct{}
		func New() *T
		func Load() (*T, int, error)
		func Find() (*T, bool)
		func Always() (*T, error)
		func Fill(n int, out **T, status *int) int
		func Fetch() (*T, error)
		func (*T) TryRetain() bool
		func (*T) Drop() error
		func (*Pool) Get() *T
		func (*Pool) Put(t *T, n int)
		func Free(*T)
		func Enter() error
		func Leave()
		func (*Pool) Lock()`)
	s := mustSet(t, `
		[[pair]]
		name = "t"
		acquire = [
			"a.org/p.New", "a.org/p.Load", "a.org/p.Find",
			{ func = "a.org/p.Always", ok = "always" },
			{ func = "a.org/p.Fill", value = "*arg-2", ok = "*arg-1 >= 0" },
			{ func = "a.org/p.Fetch", value = "result.Body" },
			{ func = "(*a.org/p.Pool).Get", owner = "recv" },
		]
		retain = "(*a.org/p.T).TryRetain"
		release = ["(*a.org/p.T).Drop", "a.org/p.Free", { func = "(*a.org/p.Pool).Put", value = "arg0", owner = "recv", count = "arg-1" }]
		[[pair]]
		name = "gate"
		kind = "lock"
		acquire = ["a.org/p.Enter", "(*a.org/p.Pool).Lock"]
		release = "a.org/p.Leave"`, pkg)
	wantOps(t, s, pkg, map[string]string{
		"New":         "acquire t result",
		"Load":        "acquire t result if result2 == 0",
		"Find":        "acquire t result if result1 == 1",
		"Always":      "acquire t result",
		"Fill":        "acquire t *arg1 if *arg2 >= 0",
		"Fetch":       "acquire t result.Body if result1 == 0",
		"T.TryRetain": "retain t recv if result == 1",
		"T.Drop":      "release t recv",
		"Free":        "release t arg0",
		"Pool.Get":    "acquire t result of recv",
		"Pool.Put":    "release t arg0 of recv times arg1",
		"Enter":       "acquire gate none if result == 0",
		"Leave":       "release gate none",
		"Pool.Lock":   "acquire gate recv",
	})
	if p := s.Pair("t"); p.Kind != Refcount || p.InPlace || p.Releases[0] != "(*a.org/p.T).Drop" || !s.Pair("gate").InPlace {
		t.Errorf("pairs: %+v, %+v", p, s.Pair("gate"))
	}

	// The type of a method value has no receiver.
	c := callee(t, pkg, "T.Drop")
	c.Sig = types.NewSignatureType(nil, nil, nil, nil, c.Sig.Results(), false)
	if got := opsText(s.Lookup(c)); got != "release t recv" {
		t.Errorf("method value: %q", got)
	}
}

func TestMethodsMatchThroughTypes(t *testing.T) {
	w := world{}
	w.add(t, "a.org/lib/v3/res", `package res
		type Source interface{ Open() *Box[int]; Name() string }
		type Direct interface{ Dial() *Box[int] }
		type Store[T any] interface{ Take() *Box[T]; Size() int }
		type Box[T any] struct{}
		func (*Box[T]) Free() {}
		type base struct{}
		func (base) Make() *Box[int]
		type Maker struct{ base }`)
	w.add(t, "a.org/mid", `package mid; import "a.org/lib/v3/res"; type Box = res.Box[int]; type Maker = res.Maker`)
	pkg := w.add(t, "a.org/app", `package app
		import "a.org/mid"
		type Box = mid.Box
		type Maker = mid.Maker
		type Full struct{}
		func (*Full) Open() *Box
		func (*Full) Name() string
		func (*Full) Dial() *Box
		func (*Full) Take() *Box
		func (*Full) Size() int
		type Part struct{}
		func (Part) Open() *Box
		func (Part) Take() *Box
		type Whole struct{ Part }
		func (Whole) Name() string
		type Wider interface{ Open() *Box; Name() string; More() }
		type T interface{ FailNow() }
		type Concrete struct{}
		func (Concrete) FailNow()`)
	s := mustSet(t, `
		[[pair]]
		name = "box"
		acquire = [
			"(a.org/lib/res.Source).Open", "(a.org/lib/res.Store[T]).Take", "(*a.org/lib/res.Maker).Make",
			{ func = "(a.org/lib/res.Direct).Dial", implementations = false },
		]
		release = "(*a.org/lib/res.Box[T]).Free"`, pkg)
	const acquire = "acquire box result"
	wantOps(t, s, pkg, map[string]string{
		"Box.Free": "release box recv", "Maker.Make": acquire,
		"Full.Open": acquire, "Full.Take": acquire, "Whole.Open": acquire, "Wider.Open": acquire,
		"Full.Name": "", "Full.Dial": "", "Part.Open": "", "Part.Take": "",
	})
	if f := s.Lookup(callee(t, pkg, "T.FailNow")).Func; f == nil || !f.Goexits || !f.FailsTest {
		t.Errorf("FailNow of an interface: %+v", f)
	}
	if f := s.Lookup(callee(t, pkg, "Concrete.FailNow")).Func; f != nil {
		t.Errorf("FailNow of a struct: %+v", f)
	}
}

func TestPatterns(t *testing.T) {
	pkg := world{}.add(t, "a.org/p", `package p
		type Mat struct{}
		type MatList struct{}
		type Point struct{}
		type Conn struct{}
		func NewMatWithSize() *Mat
		func NewMatList() MatList
		func NewMatPoint() Point
		func (*Mat) Close()
		func (*MatList) Close()
		func OpenConn() *Conn
		func OpenCount() int
		func Hang(*Conn)
		func Net_Create() *int
		func Net_Close(*int)
		func Window_Create() *int
		func Shared_Create() *int
		func db_open() *int
		func db_close(*int) *int`)
	s := mustSet(t, `
		[[pair]]
		name = "go.{x}"
		acquire = "a.org/p.New{x}*"
		release = "(*a.org/p.{x}).Close"
		[[pair]]
		name = "conn"
		acquire = "a.org/p.Open*"
		release = "a.org/p.Hang"
		[[pair]]
		name = "cv.{x}"
		acquire = "C.{x}_Create"
		release = "C.{x}_Close"
		except = ["C.Window_Create"]
		[[pair]]
		name = "db"
		acquire = "C.db_*"
		release = "C.db_close"
		borrow = "C.Shared_Create"`, pkg)
	wantOps(t, s, pkg, map[string]string{
		"NewMatWithSize": "acquire go.Mat result", "NewMatList": "acquire go.MatList result", "NewMatPoint": "",
		"Mat.Close": "release go.Mat recv",
		"OpenConn":  "acquire conn result", "OpenCount": "",
		"C.Net_Create": "acquire cv.Net result", "C.Net_Close": "release cv.Net arg0", "C.Window_Create": "",
		"C.Shared_Create": "borrow db result",
		"C.db_open":       "acquire db result", "C.db_close": "release db arg0",
	})
	net := s.Pair("cv.Net")
	if net != s.Lookup(callee(t, pkg, "C.Net_Create")).Ops[0].Pair || !slices.Equal(net.Releases, []string{"C.Net_Close"}) {
		t.Errorf("cv.Net is %+v", net)
	}
	if !s.ReleasedBy(net, "C.Net_Close") || s.ReleasedBy(net, "C.Mat_Close") {
		t.Error("an instance is released by its own function and no other")
	}
	if s.Pair("cv.") != nil || s.Pair("cv.{x}") != nil || s.Pair("other") != nil {
		t.Error("a name that is no instance has a pair")
	}
}

const cFixture = `package p
	import "unsafe"
	func free(unsafe.Pointer)
	func realloc(unsafe.Pointer, int) unsafe.Pointer
	func strdup(*byte) *byte
	func my_dup() *byte
	func snapshot(**byte) int
	func cuMemAlloc_v2(*uint64, int) uint32
	func cuMemFree_v2(uint64) uint32
	func cuStreamEndCapture_ptsz(*int, **int) uint32
	func cudaMalloc(int) int
	func cudnnCreateFilterDescriptor(**int) uint32
	func putenv(*byte) int
	func exit(int)`

func TestPacksAndUserRules(t *testing.T) {
	pkg := world{"unsafe": types.Unsafe}.add(t, "a.org/p", cFixture)
	wantOps(t, mustSet(t, "", pkg), pkg, map[string]string{
		"C.realloc":                     "release libc.memory arg0 if result != 0; acquire libc.memory result",
		"C.cuMemAlloc_v2":               "acquire cuda.memory *arg0 if result == 0",
		"C.cuStreamEndCapture_ptsz":     "release cuda.capture arg0; acquire cuda.graph *arg1 if result == 0",
		"C.cudnnCreateFilterDescriptor": "acquire cudnn.FilterDescriptor *arg0 if result == 0",
		"C.cudaMalloc":                  "", // another function of that name
	})

	s := mustSet(t, `
		disable = ["cuda"]
		[[pair]]
		name = "mine"
		acquire = ["C.strdup", { func = "C.snapshot", value = "*arg0" }]
		release = "C.free"
		[[pair]]
		name = "libc.memory"
		acquire = "C.my_dup"
		[[func]]
		name = "C.putenv"
		borrows = "arg0"
		[[func]]
		name = "C.exit"
		panics = true`, pkg)
	wantOps(t, s, pkg, map[string]string{
		"C.strdup":        "acquire mine result",
		"C.free":          "release mine arg0; release libc.memory arg0",
		"C.my_dup":        "acquire libc.memory result",
		"C.cuMemAlloc_v2": "",
	})
	if got := s.PairsReleasedBy("C.free"); !slices.Equal(got, []*Pair{s.Pair("mine"), s.Pair("libc.memory")}) {
		t.Errorf("free releases %v", got)
	}
	for name, want := range map[string]Func{
		"C.putenv": {Borrows: []Selector{{Root: Arg}}},
		"C.exit":   {Exits: true, Panics: PanicsMaybe},
	} {
		if got := s.Lookup(callee(t, pkg, name)).Func; !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	if s.Pair("cuda.memory") != nil || !s.Pair("libc.memory").Builtin {
		t.Error("a disabled pair is gone, and an extended one stays built in")
	}
}

func TestLockerIsNotItsImplementations(t *testing.T) {
	w := world{}
	sync := w.add(t, "sync", `package sync
		type Locker interface{ Lock(); Unlock() }
		type Mutex struct{}
		func (*Mutex) Lock()
		func (*Mutex) Unlock()`)
	pkg := w.add(t, "a.org/p", `package p
		import "sync"
		type Queue struct{ sync.Mutex }
		type Custom struct{}
		func (*Custom) Lock()
		func (*Custom) Unlock()
		func send(chan int)`)
	s := mustSet(t, "", pkg)
	const lock = "acquire sync.mutex recv"
	wantOps(t, s, sync, map[string]string{"Mutex.Lock": lock, "Locker.Lock": lock})
	wantOps(t, s, pkg, map[string]string{"Queue.Lock": lock, "Custom.Lock": ""})
	if got := opsText(s.Lookup(Callee{C: "chan.send", Sig: callee(t, pkg, "send").Sig})); got != "acquire sync.semaphore arg0" {
		t.Errorf("send: %q", got)
	}
}

// Facts name pairs of packages that the importer may not see.
func TestQuestionsByName(t *testing.T) {
	s := mustSet(t, "", types.NewPackage("a.org/p", "p"))
	for _, test := range []struct {
		pair, fn string
		want     bool
	}{
		{"os.file", "(*os.File).Close", true},
		{"os.file", "(*os.Root).Close", false},
		{"os.file", "os.Open", false},
		{"http.body", "(*net/http.body).Close", true},
		{"cuda.memory", "C.cuMemFree_v2", true},
		{"cuda.memory", "C.cudaFreeHost", false},
		{"pgx.tx", "(github.com/jackc/pgx/v5.Tx).Commit", true},
		{"syscall.descriptor", "cmd/vendor/golang.org/x/sys/unix.Close", true},
	} {
		if got := s.ReleasedBy(s.Pair(test.pair), test.fn); got != test.want {
			t.Errorf("ReleasedBy(%s, %s) = %t", test.pair, test.fn, got)
		}
	}
	if rows := s.Pair("sql.rows"); !s.ReleasedByMethod(rows, "Close") || s.ReleasedByMethod(rows, "Next") {
		t.Error("Close always releases rows, and Next does not")
	}
	for method, want := range map[string]bool{"Close": true, "Release": true, "Next": false, "Read": false, "MemFree": false} {
		if s.IsReleaseMethod(method) != want {
			t.Errorf("IsReleaseMethod(%s) = %t", method, !want)
		}
	}
}

func TestDeclarations(t *testing.T) {
	pkg := world{}.add(t, "a.org/p", `package p
		type T struct{}
		func New() *T
		func Peek() *T
		func (*T) Keep()
		func (*T) Discard()
		func Adopt(int, *T) error`)
	s := mustSet(t, "[[pair]]\nname = 'a.org/p.T'\nborrow = 'a.org/p.Peek'\nacquire = 'C.f'\nrelease = 'C.g'\nkind = 'refcount'", pkg,
		Declaration{Func: "a.org/p.New", Verb: "acquire", Pair: "a.org/p.T"},
		Declaration{Func: "a.org/p.Peek", Verb: "acquire", Pair: "a.org/p.T"},
		Declaration{Func: "(*a.org/p.T).Keep", Verb: "retain", Pair: "a.org/p.T"},
		Declaration{Func: "(*a.org/p.T).Discard", Verb: "release", Pair: "a.org/p.T"},
		Declaration{Func: "a.org/p.Adopt", Verb: Takes, Value: "arg1", OK: "result == nil"})
	wantOps(t, s, pkg, map[string]string{
		"New": "acquire a.org/p.T result", "Peek": "borrow a.org/p.T result",
		"T.Keep": "retain a.org/p.T recv", "T.Discard": "release a.org/p.T recv",
	})
	if f := s.Lookup(callee(t, pkg, "Adopt")).Func; f == nil || f.Takes[0].Index != 1 || f.TakesOK == nil || !s.IsReleaseMethod("Discard") {
		t.Errorf("Adopt: %+v", f)
	}
}
