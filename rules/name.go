package rules

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
)

// The parts of a name that stand where a package path does.
const (
	cPackage     = "C"
	chanPackage  = "chan"      // chan.send and chan.recv
	anyInterface = "interface" // (interface).M
)

// A name identifies a function, or is a pattern for several.
type name struct {
	pkg     string
	recv    string // without star or type parameters
	fn      string
	pointer bool // the receiver has a star, which matching ignores
}

// String returns the name as a rule spells it.
func (n name) String() string {
	switch {
	case n.pkg == anyInterface:
		return "(interface)." + n.fn
	case n.recv == "":
		return n.pkg + "." + n.fn
	case n.pointer:
		return "(*" + n.pkg + "." + n.recv + ")." + n.fn
	}
	return "(" + n.pkg + "." + n.recv + ")." + n.fn
}

func (n name) isMethod() bool { return n.recv != "" || n.pkg == anyInterface }

func (n name) isPattern() bool { return isPattern(n.recv) || isPattern(n.fn) }

func (n name) hasVariable() bool {
	return strings.Contains(n.recv, variable) || strings.Contains(n.fn, variable)
}

// bind fills in {x}.
func (n name) bind(x string) name {
	n.recv, n.fn = strings.ReplaceAll(n.recv, variable, x), strings.ReplaceAll(n.fn, variable, x)
	return n
}

// scope returns the key under which a rule for n is filed.
func (n name) scope() string { return withoutMajor(n.pkg) }

// splitName takes apart a name as [types.Func.FullName] prints it.
func splitName(text string) (n name, ok bool) {
	rest, method := strings.CutPrefix(text, "(")
	if !method {
		n.pkg, n.fn, ok = cutLast(rest, ".")
		n.pkg = unvendored(n.pkg)
		return n, ok
	}
	recv, fn, ok := cutLast(rest, ").")
	if !ok {
		return n, false
	}
	n.fn = fn
	if recv == anyInterface || strings.HasPrefix(recv, "interface{") {
		n.pkg = anyInterface
		return n, true
	}
	recv, n.pointer = strings.CutPrefix(recv, "*")
	if i := strings.Index(recv, "["); i >= 0 && strings.HasSuffix(recv, "]") {
		recv = recv[:i]
	}
	n.pkg, n.recv, ok = cutLast(recv, ".")
	n.pkg = unvendored(n.pkg)
	return n, ok && n.recv != ""
}

// parseName is splitName for what a user wrote.
func parseName(text string) (name, error) {
	n, ok := splitName(text)
	bad := func(format string, args ...any) (name, error) {
		return n, fmt.Errorf("bad function name %q%s", text, fmt.Sprintf(format, args...))
	}
	if call, found := strings.CutSuffix(text, "()"); found {
		return bad("; did you mean %q?", call)
	}
	if !ok || n.pkg == "" || !isNamePart(n.fn) || n.recv != "" && !isNamePart(n.recv) {
		return bad(`; want the form "path/to/pkg.Func", "(*path/to/pkg.Type).Method" or "C.func"`)
	}
	// A path may have a dot in its last element (yaml.v3), but no capital after it.
	if pkg, recv, found := cutLast(strings.TrimPrefix(n.pkg, "*"), "."); found && n.recv == "" && token.IsIdentifier(recv) && token.IsExported(recv) {
		return bad("; did you mean %q?", name{pkg, recv, n.fn, true})
	}
	switch {
	case strings.ContainsAny(n.pkg, "*{}"):
		return bad(": a package path cannot hold a wildcard")
	case strings.ContainsAny(n.pkg, " \t\r\n()[]\\\"'"):
		return bad(": %q is not a package path", n.pkg)
	case n.pkg == "c" && n.recv == "":
		return bad("; did you mean %q?", "C."+n.fn)
	case n.pkg == cPackage && n.recv != "":
		return bad(": C has no methods")
	case n.pkg == anyInterface && (n.recv != "" || text[0] != '('):
		return bad("; did you mean %q?", "(interface)."+n.fn)
	case n.pkg == chanPackage && (n.recv != "" || n.fn != "send" && n.fn != "recv"):
		return bad(": a channel has only chan.send and chan.recv")
	case strings.Count(text, variable) > 1 || strings.Count(n.recv+n.fn, "*") > maxWildcards:
		return bad(": a name holds at most one %s and %d of *", variable, maxWildcards)
	}
	return n, nil
}

func isNamePart(s string) bool {
	s = strings.ReplaceAll(strings.ReplaceAll(s, variable, "x"), "*", "x")
	return token.IsIdentifier(s) || token.IsKeyword(s)
}

// cName returns the name of a [Callee.C].
func cName(c string) name {
	if op, ok := strings.CutPrefix(c, chanPackage+"."); ok {
		return name{pkg: chanPackage, fn: op}
	}
	return name{pkg: cPackage, fn: c}
}

// funcName returns the name of fn. It is the same for all instances of a generic.
func funcName(fn *types.Func) name {
	if recv := fn.Signature().Recv(); recv != nil {
		return methodName(recv.Type(), fn.Name())
	}
	return name{pkg: pathOf(fn.Pkg()), fn: fn.Name()}
}

func methodName(recv types.Type, method string) name {
	ptr, pointer := types.Unalias(recv).(*types.Pointer)
	if pointer {
		recv = ptr.Elem()
	}
	named, ok := types.Unalias(recv).(*types.Named)
	if !ok {
		return name{pkg: anyInterface, fn: method}
	}
	return name{pathOf(named.Obj().Pkg()), named.Obj().Name(), method, pointer}
}

func pathOf(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	return unvendored(pkg.Path())
}

// unvendored removes the prefix that the Go distribution gives its copies of other modules.
func unvendored(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, "cmd/vendor/"), "vendor/")
}

func cutLast(s, sep string) (before, after string, found bool) {
	i := strings.LastIndex(s, sep)
	if i < 0 {
		return "", s, false
	}
	return s[:i], s[i+len(sep):], true
}
