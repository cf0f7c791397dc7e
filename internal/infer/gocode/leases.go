package gocode

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// inferLeases adds a pair for each method that takes a slot or a lock of its receiver as it yields a value,
// where other methods are given the value and free that. It is how a pool of connections keeps to its size:
//
//	func (p *Pool) Get(ctx context.Context) (*Conn, error) { p.turns <- struct{}{}; ... }
//	func (p *Pool) Put(ctx context.Context, c *Conn)       { ...; <-p.turns }
func (in *inference) inferLeases() {
	type lease struct{ lender, handle *types.TypeName }
	takers := map[lease][]release{}
	for _, fn := range in.funcs {
		if i := soleOperand(fn); i > 0 {
			key := lease{namedOf(fn.Params[0].Type()), namedOf(fn.Params[i].Type())}
			takers[key] = append(takers[key], release{fn, i})
		}
	}
	pairs := map[*types.TypeName]*pair{} // one for all lenders, since an interface can stand for several
	for _, fn := range in.funcs {
		r := result{fn, 0}
		if fn.Signature.Recv() == nil || fn.Signature.Results().Len() == 0 || isStruct(r.typ()) || in.isClaimed(r) || in.isRuled(objectOf(fn)) {
			continue
		}
		key := lease{namedOf(fn.Params[0].Type()), namedOf(r.typ())}
		releases, l := in.releasesOfLease(fn, takers[key])
		if len(releases) == 0 || len(in.originOf(r).params) > 0 {
			continue
		}
		if pairs[key.handle] == nil {
			pairs[key.handle] = in.newPair(key.handle.Name(), rules.Always)
		}
		for _, method := range in.withInterfaces(fn) {
			pairs[key.handle].add(rules.Acquire, method, rules.Declaration{Evidence: l.explain(fn.Name(), releases[0].fn.Name())})
		}
		for _, r := range releases {
			for _, method := range in.withInterfaces(r.fn) {
				pairs[key.handle].add(rules.Release, method, rules.Declaration{Value: fmt.Sprint("arg", r.operand-1)})
			}
		}
	}
}

// soleOperand returns the one parameter of a method that is not its receiver and says what to work on, or else 0.
func soleOperand(fn *ssa.Function) int {
	found := 0
	for i, param := range fn.Params {
		switch {
		case i == 0 || isStatus(param.Type()):
		case found > 0 || namedOf(param.Type()) == nil || fn.Signature.Recv() == nil:
			return 0
		default:
			found = i
		}
	}
	return found
}

// releasesOfLease returns those of some methods that take a value back, if one that is named so frees a slot or lock which fn takes.
// Any that is named so counts too, since how it frees that may be out of sight.
func (in *inference) releasesOfLease(fn *ssa.Function, methods []release) (releases []release, first link) {
	isNamed := func(r release) bool { return isReleaseName(r.fn.Name()) || startsWith(objectOf(r.fn), returningVerbs) }
	for _, r := range methods {
		l, ok := in.linkOf(fn, nil, slices.DeleteFunc(slices.Clone(in.deedsOf(r.fn)), func(d deed) bool {
			return !slices.Contains([]verb{unlocks, sends, receives}, d.verb)
		}))
		if ok && l.isEntry() && isNamed(r) && !in.isRuled(objectOf(r.fn)) {
			first = l
			break
		}
	}
	for _, r := range methods {
		if first.take.verb != 0 && (undoes(in.deedsOf(r.fn), first) || isNamed(r) || verbOfName(objectOf(r.fn)) == removes) {
			releases = append(releases, r)
		}
	}
	slices.SortStableFunc(releases, func(a, b release) int { return cmp.Or(len(a.fn.Params)-len(b.fn.Params), compareReleases(a, b)) })
	return releases, first
}

// withInterfaces returns a method, and those of the package's interfaces that it implements.
func (in *inference) withInterfaces(fn *ssa.Function) []*types.Func {
	methods := []*types.Func{objectOf(fn)}
	for method := range in.interfaceMethods() {
		if method.Name() != fn.Name() {
			continue
		}
		if iface, ok := method.Signature().Recv().Type().Underlying().(*types.Interface); ok && types.Implements(fn.Params[0].Type(), iface) {
			methods = append(methods, method)
		}
	}
	return methods
}
