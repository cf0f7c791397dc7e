package flow

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// presumedSites returns a site for a call that cannot be resolved and yields a
// handle and an error, as a dial function does. It counts only if its name, or
// what the function does with the handle, shows that the caller is the owner.
func (p *Package) presumedSites(instr ssa.CallInstruction) []*site {
	sig := instr.Common().Signature()
	if sig.Results().Len() != 2 || errorIndex(sig) != 1 || instr.Value() == nil {
		return nil
	}
	pair := p.pairOfType(sig.Results().At(0).Type())
	if pair == nil || pair.Kind != rules.Resource || pair.Owed != rules.Always {
		return nil
	}
	op := &rules.Op{Pair: pair, Value: rules.Selector{Root: rules.Result}, OK: &rules.Cond{Of: rules.Selector{Root: rules.Result, Index: 1}, Op: token.EQL}}
	return []*site{{instr: instr, callee: &callee{sig: sig}, pair: pair, op: op, presumed: true, makes: saysItMakes(instr.Common())}}
}

// makingVerbs are the words with which Go names a function that makes a handle, as opposed to finding one.
var makingVerbs = []string{"accept", "create", "dial", "listen", "open"}

// saysItMakes reports whether the method, field, variable or parameter that is called starts with such a word.
func saysItMakes(common *ssa.CallCommon) bool {
	name := valueName(common.Value)
	if param, ok := common.Value.(*ssa.Parameter); common.IsInvoke() {
		name = common.Method.Name()
	} else if ok {
		name = param.Name()
	}
	name = name[strings.LastIndexByte(name, '.')+1:]
	if end := strings.IndexFunc(name[min(1, len(name)):], unicode.IsUpper); end >= 0 {
		name = name[:1+end]
	}
	return slices.Contains(makingVerbs, strings.ToLower(name))
}

// judgePresumed reports a handle from an unknown callee only on a return that
// keeps it nowhere. Unless the callee says that it makes one, that return must
// be a failure, and another path must release it. If it says so, a function that
// returns the handle passes it to its callers.
func (j *judgement) judgePresumed() {
	if j.owns || j.site.makes {
		j.outcomes = slices.DeleteFunc(j.outcomes, func(o *outcome) bool {
			return o.check != "" || o.panicked != nil || o.reason != Exit || len(o.holdings) > 0 && !returnsHandle(o) ||
				!j.site.makes && !isFailure(j.fn.Signature, o.guard)
		})
		j.judgeLeaks()
	}
	if !j.site.makes {
		j.yields = nil
	}
}

// returnsHandle reports whether a path returns the handle itself, keeps it nowhere else, and may succeed.
func returnsHandle(o *outcome) bool {
	last := len(o.results) - 1
	return len(o.holdings) == 1 && o.holdings[0].at.Root == summary.Result && len(o.holdings[0].at.Path) == 0 && o.guard.Of(summary.Result, last).Has(0)
}

// opsStoodFor returns the rules for the methods that an interface's method stands
// for, as "Do(*http.Request) (*http.Response, error)" does for the client's. They
// are in the package of its result, have its name and type, and all acquire that result.
func (p *Package) opsStoodFor(method *types.Func) []rules.Op {
	sig := method.Signature()
	if sig.Results().Len() != 2 || errorIndex(sig) != 1 {
		return nil
	}
	result, ok := types.Unalias(pointee(sig.Results().At(0).Type())).(*types.Named)
	if !ok || result.Obj().Pkg() == nil || result.Obj().Pkg() == method.Pkg() {
		return nil
	}
	var ops []rules.Op
	scope := result.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		named, ok := scope.Lookup(name).Type().(*types.Named)
		if !ok || named.Obj().Name() != name || !token.IsExported(name) {
			continue
		}
		for m := range named.Methods() {
			if m.Name() != method.Name() || !types.Identical(m.Type(), sig) {
				continue
			}
			ops = slices.DeleteFunc(slices.Clone(p.calleeOfObject(m, nil).Ops), func(op rules.Op) bool {
				return op.Role != rules.Acquire || op.Value.Root != rules.Result || op.Owner != nil
			})
			if len(ops) == 0 {
				return nil
			}
		}
	}
	return ops
}
