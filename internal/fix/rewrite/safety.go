package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/cgo"
	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// cBorrowers are the functions of cgo and of standard C that keep no pointer.
var cBorrowers = strings.Fields(`GoString GoStringN GoBytes atof atoi atol fopen fputs fread fwrite getenv memchr memcmp
	memcpy memmove memset perror puts remove rename setenv strcmp strcpy strdup strlen strncmp strncpy unsetenv`)

// isSafe reports whether the code shows that the function owns the handle to the
// end: all that receive it are known to borrow, or the function releases it after them.
func (s *site) isSafe() bool {
	// A deferred Close drops the error that says whether the output is complete.
	if s.guessed || s.verdict.Pair.Owed == rules.OnSuccess || s.keyed && len(s.releases)+len(s.departures) == 0 {
		return false
	}
	for _, n := range s.outflows(true) {
		if !slices.ContainsFunc(s.departures, func(d ast.Node) bool { return within(d, n) }) {
			return false
		}
	}
	for call := range all[*ast.CallExpr](s.body) {
		known := call == s.call || call.End() < s.call.Pos() || s.isConversion(call) || slices.Contains(s.departures, ast.Node(call)) ||
			slices.ContainsFunc(s.releases, func(r release) bool { return within(r.node, call) })
		if !known && !s.borrows(call) && !s.isReleasedAfter(call) {
			return false
		}
	}
	return true
}

// borrows reports whether a call is done with the handle when it returns.
func (s *site) borrows(call *ast.CallExpr) bool {
	var given []int
	for i, arg := range call.Args {
		if s.carries(arg, s.holding, false) {
			given = append(given, i)
		}
	}
	asReceiver := receiver(call) != nil && s.carries(receiver(call), s.holding, false)
	if len(given) == 0 && !asReceiver {
		return true
	}
	fn, ok := s.callee(call).(*types.Func)
	if !ok {
		return s.callee(call) != nil // a builtin
	}
	callee := rules.Callee{Func: fn.Origin(), Sig: fn.Signature()}
	if name, isC := s.calleeName(call); isC {
		callee = rules.Callee{C: name, Sig: cgo.Signature(fn.Name(), fn.Signature())}
	}
	if rule := s.Rules.Lookup(callee).Func; rule != nil && (rule.BorrowsAll || !asReceiver && !slices.ContainsFunc(given, func(i int) bool {
		return !slices.ContainsFunc(rule.Borrows, func(b rules.Selector) bool { return b.Root == rules.Arg && b.Index == i })
	})) {
		return true
	}
	switch {
	case callee.C != "":
		return slices.Contains(cBorrowers, callee.C)
	case slices.ContainsFunc(given, func(i int) bool { return is[*ast.FuncLit](call.Args[i]) }):
		return false // it may run later
	case len(given) == 0 && s.verdict.Op != nil && s.root(receiver(call)) == s.variable:
		// A method of the handle. If it stores its receiver, the analysis sees no hand-over, but there may be one.
		return s.Standard(fn.Pkg()) || !s.doesToReceiver(call, func(part summary.Place, e summary.Effect) bool { return len(part.Path) == 0 && e.Escapes })
	case s.verdict.Pair.ByCall && len(given) > 0:
		return s.Standard(fn.Pkg()) && !s.depends(s.Info.TypeOf(call), true) // or else it may start work that the context ends
	}
	// A summary does not say whether a goroutine or a C library goes on using what it calls borrowed.
	return s.Standard(fn.Pkg())
}
