package packtest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"mime/multipart"
	"mime/quotedprintable"
	"net/http/httputil"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/rules"
)

// TestWritersClosedTwice requires that a writer may be closed again just if that writes nothing.
func TestWritersClosedTwice(t *testing.T) {
	set := defaultSet(t, types.NewPackage("example.com/user", "user"))
	var out bytes.Buffer
	deflater, err := flate.NewWriter(&out, flate.BestSpeed)
	if err != nil {
		t.Fatal(err)
	}
	writers := map[string]io.Closer{
		"archive/tar.NewWriter":              tar.NewWriter(&out),
		"archive/zip.NewWriter":              zip.NewWriter(&out),
		"compress/flate.NewWriter":           deflater,
		"compress/gzip.NewWriter":            gzip.NewWriter(&out),
		"compress/lzw.NewWriter":             lzw.NewWriter(&out, lzw.LSB, 8),
		"compress/zlib.NewWriter":            zlib.NewWriter(&out),
		"encoding/ascii85.NewEncoder":        ascii85.NewEncoder(&out),
		"encoding/base32.NewEncoder":         base32.NewEncoder(base32.StdEncoding, &out),
		"encoding/base64.NewEncoder":         base64.NewEncoder(base64.StdEncoding, &out),
		"encoding/hex.Dumper":                hex.Dumper(&out),
		"mime/multipart.NewWriter":           multipart.NewWriter(&out),
		"mime/quotedprintable.NewWriter":     quotedprintable.NewWriter(&out),
		"net/http/httputil.NewChunkedWriter": httputil.NewChunkedWriter(&out),
	}
	for _, c := range readClaims(t) {
		w := writers[c.name]
		if w == nil || c.role != "acquire" {
			continue
		}
		delete(writers, c.name)
		if stream, ok := w.(io.Writer); ok {
			_, _ = io.WriteString(stream, "x") // a tar.Writer refuses it
		}
		if err := w.Close(); err != nil {
			t.Fatal(c.name, err)
		}
		out.Reset()
		_ = w.Close() // an error is harmless
		if repeats := set.Pair(c.pair).RepeatsFrom(c.name); repeats != (out.Len() == 0) {
			t.Errorf("%s: repeat is %t, and a second Close writes %q", c.name, repeats, &out)
		}
	}
	for name := range writers {
		t.Errorf("%s is in no pack", name)
	}
}

// TestGocvCloses reads the releases of gocv. One may be repeated just if it clears the
// pointer in the caller's own value, and a type's every release must be in its pair.
func TestGocvCloses(t *testing.T) {
	paths := map[string]bool{"gocv.io/x/gocv": true, "gocv.io/x/gocv/contrib": true, "gocv.io/x/gocv/cuda": true}
	bodies := map[string]*ast.FuncDecl{}
	for path := range paths {
		readMethods(t, path, bodies)
	}
	functions := goFunctions(t, "linux", paths)
	acquired := map[*rules.Pair]bool{}
	for _, f := range functions {
		for _, op := range f.match.Ops {
			acquired[op.Pair] = acquired[op.Pair] || op.Role == rules.Acquire
		}
	}
	checked := 0
	for _, f := range functions {
		decl := bodies[f.name]
		if decl == nil || !slices.Contains([]string{"Close", "Release", "Free", "Destroy", "Delete"}, decl.Name.Name) {
			continue
		}
		if !slices.ContainsFunc(f.match.Ops, func(op rules.Op) bool { return op.Role == rules.Release }) {
			t.Errorf("%s is no release", f.name)
		}
		for _, op := range f.match.Ops {
			if !acquired[op.Pair] {
				continue
			}
			checked++
			if op.Pair.Repeat != clearsPointer(decl) {
				t.Errorf("%s: repeat of %s is %t", f.name, op.Pair.Name, op.Pair.Repeat)
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d releases were found", checked)
	}
}

// readMethods adds the methods of a package to decls, named as a [function] is.
func readMethods(t *testing.T, path string, decls map[string]*ast.FuncDecl) {
	t.Helper()
	dir := output(t, exec.Command("go", "list", "-e", "-f", "{{.Dir}}", path))
	names, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*.go"))
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				recv := strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*")
				decls["("+path+"."+recv+")."+fn.Name.Name] = fn
			}
		}
	}
}

func clearsPointer(fn *ast.FuncDecl) bool {
	recv := fn.Recv.List[0]
	_, byPointer := recv.Type.(*ast.StarExpr)
	return byPointer && slices.ContainsFunc(fn.Body.List, func(stmt ast.Stmt) bool {
		assign, ok := stmt.(*ast.AssignStmt)
		return ok && types.ExprString(assign.Lhs[0]) == recv.Names[0].Name+".p" && types.ExprString(assign.Rhs[0]) == "nil"
	})
}
