package gocode

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// inferClosures adds a pair for each function that returns another which undoes its work:
//
//	func (a *Activity) Track() func() { a.wg.Add(1); return a.wg.Done }
//
// The engine needs no rule where the literal releases a known handle.
func (in *inference) inferClosures() {
	for _, fn := range in.funcs {
		for i := range fn.Signature.Results().Len() {
			sig, ok := fn.Signature.Results().At(i).Type().Underlying().(*types.Signature)
			if ok && isShapedLikeCleanup(sig) && !in.isRuled(objectOf(fn)) {
				in.inferClosure(result{fn, i})
			}
		}
	}
}

// isShapedLikeCleanup reports whether a function is given at most one status, and returns at most an error.
func isShapedLikeCleanup(sig *types.Signature) bool {
	params, results := sig.Params(), sig.Results()
	return (params.Len() == 0 || params.Len() == 1 && isStatus(params.At(0).Type())) &&
		(results.Len() == 0 || results.Len() == 1 && isError(results.At(0).Type()))
}

func (in *inference) inferClosure(r result) {
	var gives []deed
	for _, ret := range returns(r.fn) {
		for _, v := range in.sources(returned(ret, r.index)) {
			if made, ok := v.(*ssa.MakeClosure); ok {
				gives = append(gives, in.deedsOfCall(&ssa.CallCommon{Value: made})...)
			}
		}
	}
	l, ok := in.linkOf(r.fn, nil, gives)
	if !ok || l.take.verb == locks || demandOf(docOf(r.fn), "call") == waives {
		return
	}
	if l.take.verb == enters && demandOf(docOf(r.fn), "call") != requires {
		l.owed = rules.IfPaired // what is registered is often meant to stay
	}
	name := r.fn.Name()
	if recv := r.fn.Signature.Recv(); recv != nil {
		name = namedOf(recv.Type()).Name() + "." + name
	}
	p := in.newPair(name, l.owed)
	p.traits.ByCall = true
	why := l.explain(r.fn.Name(), "the function that it returns")
	p.add(rules.Acquire, objectOf(r.fn), rules.Declaration{Value: selector(r.index), Evidence: why, Parent: l.parent(r.fn)})
}
