package gocode

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// This file infers the pairs that act on a value which exists already: counts of references, and slots.

// A counter is a field of a type, with the methods that are there to raise and lower it.
type counter struct {
	location
	up, down []*ssa.Function
}

// counterOf returns the count of references that a candidate has, if a release lowers one and a method only raises it.
//
//	func (s *Segment) IncrRef() { s.refs.Add(1) }
//	func (s *Segment) DecrRef() { if s.refs.Add(-1) == 0 { s.file.Close() } }
func (in *inference) counterOf(c *candidate) *counter {
	for _, r := range c.releases {
		for _, d := range in.deedsOf(r.fn) {
			if d.verb != lowers || d.root != r.fn.Params[r.operand] || d.variable == nil || d.depth > 1 || r.operand > 0 || !isPlainRelease(r.fn.Name()) {
				continue
			}
			count := &counter{location: d.location}
			for method := range c.handle.Type().(*types.Named).Methods() {
				if fn := in.declared(method); fn != nil && isShapedLikeRetain(fn) && in.onlyDoes(fn, raises, d.place) {
					count.up = append(count.up, fn)
				}
			}
			for _, r := range c.releases {
				if r.operand == 0 && doesAt(in.deedsOf(r.fn), d.place, lowers) {
					count.down = append(count.down, r.fn)
				}
			}
			if len(count.up) > 0 {
				return count
			}
		}
	}
	return nil
}

// isShapedLikeRetain reports whether a method is given nothing, and returns at most a status or its receiver.
func isShapedLikeRetain(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	if len(fn.Params) > 1 || results.Len() > 1 {
		return false
	}
	if results.Len() == 0 {
		return true
	}
	t := results.At(0).Type()
	return isError(t) || types.Identical(t, types.Typ[types.Bool]) || types.Identical(t, fn.Params[0].Type())
}

// onlyDoes reports whether a method does one thing to a place in its receiver, and nothing else that lasts.
func (in *inference) onlyDoes(fn *ssa.Function, v verb, at place) bool {
	deeds := in.deedsOf(fn)
	isIt := func(d deed) bool { return d.verb == v && d.place == at && d.root == fn.Params[0] && d.depth <= 1 }
	isOther := func(d deed) bool {
		isReport := d.verb == sends && d.given != nil && isStatus(d.given.Type()) // as in Done(err)
		return d.place != at && !isReport && slices.Contains([]verb{enters, removes, holds, starts, sends}, d.verb)
	}
	return !in.inTest(fn.Object()) && !in.isRuled(objectOf(fn)) && slices.ContainsFunc(deeds, isIt) && !slices.ContainsFunc(deeds, isOther)
}

// addCount makes p a pair of counted references if its handle has a count, and adds the methods that retain.
func (in *inference) addCount(p *pair, c *candidate) {
	count := in.counterOf(c)
	if count == nil {
		return
	}
	p.traits.Kind = rules.Refcount.String()
	if slices.ContainsFunc(in.pairs, func(other *pair) bool { return other != p && other.has(count.up[0]) }) {
		return
	}
	for _, fn := range count.up {
		p.ops = slices.DeleteFunc(p.ops, func(d rules.Declaration) bool { return d.Func == objectOf(fn).FullName() })
		why := link{take: deed{verb: raises, location: count.location}}.explain(fn.Name(), count.down[0].Name())
		p.add(rules.Retain, objectOf(fn), rules.Declaration{Evidence: why})
	}
	for _, fn := range count.down {
		p.add(rules.Release, objectOf(fn), rules.Declaration{})
	}
}

func (p *pair) has(fn *ssa.Function) bool {
	return slices.ContainsFunc(p.ops, func(d rules.Declaration) bool { return d.Func == objectOf(fn).FullName() })
}

// inferCounts adds the counts of the types that nothing is found to yield, and the slots.
func (in *inference) inferCounts() {
	for _, c := range in.candidates() {
		count := in.counterOf(c)
		if count != nil && !slices.ContainsFunc(in.pairs, func(p *pair) bool { return p.has(count.up[0]) }) {
			in.addCount(in.newPair(c.handle.Name(), rules.Always), c)
		}
	}
	in.inferSlots()
}

// inferSlots adds a pair for each buffered channel whose slots two methods take and free:
//
//	func (l *Limiter) Acquire() { l.slots <- struct{}{} }
//	func (l *Limiter) Release() { <-l.slots }
func (in *inference) inferSlots() {
	var channels []*counter
	for _, fn := range in.funcs {
		if !isHelper(fn) {
			continue
		}
		for _, d := range in.deedsOf(fn) {
			if d.verb != sends && d.verb != receives || !in.isSemaphore(d.place) || !in.onlyDoes(fn, d.verb, d.place) {
				continue
			}
			i := slices.IndexFunc(channels, func(c *counter) bool { return c.place == d.place && c.owner == namedOf(fn.Params[0].Type()) })
			if i < 0 {
				i, channels = len(channels), append(channels, &counter{location: location{place: d.place, owner: namedOf(fn.Params[0].Type())}})
			}
			if d.verb == sends {
				channels[i].up = appendNew(channels[i].up, fn)
			} else {
				channels[i].down = appendNew(channels[i].down, fn)
			}
		}
	}
	for _, c := range channels {
		in.addSlots(c, sends, c.up, c.down)
		in.addSlots(c, receives, c.down, c.up) // the channel starts full
	}
}

// isHelper reports whether fn is a method that is given at most a context, a time or an error, and returns at most a status.
func isHelper(fn *ssa.Function) bool {
	results := fn.Signature.Results()
	if fn.Signature.Recv() == nil || results.Len() > 1 || results.Len() == 1 && !isStatus(results.At(0).Type()) {
		return false
	}
	return !slices.ContainsFunc(fn.Params[1:], func(param *ssa.Parameter) bool {
		return !isContext(param.Type()) && !is(param.Type(), "time", "Duration") && !isError(param.Type())
	})
}

// isSemaphore reports whether a place is a field with a buffered channel whose values carry nothing.
func (in *inference) isSemaphore(at place) bool {
	ch, ok := at.variableType().Underlying().(*types.Chan)
	if !ok || in.buffered[at] == nil {
		return false
	}
	fields, isStruct := ch.Elem().Underlying().(*types.Struct)
	return isStruct && fields.NumFields() == 0 || types.Identical(ch.Elem(), types.Typ[types.Bool])
}

// addSlots adds the pair in which takers do v to a channel. A signal and the wait for it have the same bodies,
// so the names must say that it is a pair, or some function must call the two in that order.
func (in *inference) addSlots(c *counter, v verb, takers, givers []*ssa.Function) {
	givers = slices.DeleteFunc(slices.Clone(givers), func(fn *ssa.Function) bool { return !isShapedLikeCleanup(fn.Signature) })
	if len(takers) == 0 || len(givers) == 0 {
		return
	}
	isNamed := slices.ContainsFunc(givers, func(fn *ssa.Function) bool {
		return isReleaseName(fn.Name()) || startsWith(objectOf(fn), returningVerbs)
	})
	if !isNamed && (v != sends || !in.isCalledBefore(takers, givers)) {
		return
	}
	p := in.newPair(c.owner.Name()+"."+c.variable.Name(), rules.Always)
	p.traits.Kind = rules.Lock.String()
	for _, fn := range takers {
		why := link{take: deed{verb: v, location: c.location}}.explain(fn.Name(), givers[0].Name())
		p.add(rules.Acquire, objectOf(fn), rules.Declaration{Evidence: why})
	}
	for _, fn := range givers {
		p.add(rules.Release, objectOf(fn), rules.Declaration{})
	}
}

// isCalledBefore reports whether some function calls one of first, and further on one of second.
func (in *inference) isCalledBefore(first, second []*ssa.Function) bool {
	for _, fn := range first {
		for _, before := range in.callers[objectOf(fn)] {
			for instr := range instructions(before.Parent()) {
				after, ok := instr.(ssa.CallInstruction)
				if ok && slices.Contains(second, in.bodyOf(after.Common())) && after.Pos() > before.Pos() {
					return true
				}
			}
		}
	}
	return false
}
