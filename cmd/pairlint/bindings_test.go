package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	bindingFiles = 15
	bindingSites = 228
)

// bindingShapes are the wrappers that a generator of bindings writes. In each, check panics while C memory is live.
var bindingShapes = []string{`
func Op%d(name string) {
	cname := C.CString(name)
	check(C.op(cname))
	C.free(unsafe.Pointer(cname))
}`, `
func Op%d(name string) {
	out := (*C.int)(C.malloc(C.sizeof_int))
	check(C.fill(out, C.int(len(name))))
	sink = int(*out)
	C.free(unsafe.Pointer(out))
}`, `
func Op%d(name string) {
	data := C.CBytes([]byte(name))
	status := C.op((*C.char)(data))
	if status > 1 {
		C.free(data)
		return
	}
	check(status)
	C.free(data)
	sink++
}`}

const bindingHeader = `package bindings

// #include <stdlib.h>
// static inline int op(char *s) { return s[0] == '!'; }
// static inline int fill(int *out, int n) { *out = n; return n == 1; }
import "C"

import "unsafe"
`

const bindingCheck = `
var sink int

func check(status C.int) {
	if status != 0 {
		panic("the call failed")
	}
}
`

const bindingTest = `package bindings

import (
	"runtime"
	"testing"
)

func panics(op func(string), name string) (did bool) {
	defer func() { did = recover() != nil }()
	op(name)
	return false
}

func TestOps(t *testing.T) {
	for i, op := range []func(string){%s} {
		if panics(op, "fine") || !panics(op, "!") {
			t.Errorf("op %%d", i)
		}
	}
	runtime.GC() // the sanitizer takes garbage in Go's heap for references
}
`

func writeBindings(t *testing.T, dir string) {
	files := map[string]string{"go.mod": "module example.com/bindings\n\ngo 1.26\n", "ops0.go": bindingHeader + bindingCheck}
	var ops []string
	for i := range bindingSites {
		name := fmt.Sprintf("ops%d.go", i%bindingFiles)
		if files[name] == "" {
			files[name] = bindingHeader
		}
		files[name] += fmt.Sprintf(bindingShapes[i/bindingFiles%len(bindingShapes)], i) + "\n"
		ops = append(ops, fmt.Sprint("Op", i))
	}
	files["ops_test.go"] = fmt.Sprintf(bindingTest, strings.Join(ops, ", "))
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFixGeneratedBindings(t *testing.T) {
	dir := t.TempDir()
	writeBindings(t, dir)
	run := func(name string, args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	sanitize := func() (string, error) { return run("go", "test", "-asan", "-vet=off", "-count=1", ".") }

	out, err := sanitize()
	leaked := regexp.MustCompile(`leaked in (\d+) allocation`).FindStringSubmatch(out)
	if err == nil || leaked == nil || !strings.Contains(out, "PASS") {
		t.Fatalf("want the tests to pass and the sanitizer to find leaks; got %v:\n%s", err, out)
	}
	t.Log("before:", leaked[0])

	want := fmt.Sprintf("pairlint: fixed %d of %[1]d findings in %d files\n", bindingSites, bindingFiles)
	if out, err := run("pairlint", "-fix"); err != nil || out != want {
		t.Fatalf("want %q; got %v:\n%s", want, err, out)
	}
	if out, err := sanitize(); err != nil {
		t.Fatalf("after the fix: %v:\n%s", err, out)
	}
}
