package gocode

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// A verb is something that a function does to a place.
type verb uint8

const (
	locks verb = iota + 1
	unlocks
	raises // a count
	lowers
	enters // something into a map, list or field
	removes
	sends
	receives
	draws // from a sync.Pool
	recycles
	holds // a handle that it has acquired
	drops

	closes // a channel
	waits  // for a channel, for as long as that takes
	joins  // a WaitGroup
	runs   // a goroutine that waits for the place
	awaits // a goroutine that closes the place as it ends
	starts // any goroutine; it has no place
	obeys  // a goroutine or loop ends when a context is done; it has no place
	guards // a finalizer is set; it has no place
)

// opposite returns the verb that undoes v within one function, or 0.
func (v verb) opposite() verb {
	switch {
	case v > drops:
		return 0
	case v%2 == 1:
		return v + 1
	}
	return v - 1
}

// A deed is one thing that a function does, itself or through its callees.
type deed struct {
	verb verb
	location
	// These describe the value that is entered, held or recycled.
	of    types.Type
	given *ssa.Parameter // if it is a parameter, of which only a caller knows more
	owed  rules.Owed     // how strictly a handle that is held is owed
	isRaw bool           // no rule says that it is a handle: it comes from C or the kernel

	depth int // calls between the function and the deed
}

// deedsAt returns what one instruction does.
func (in *reader) deedsAt(instr ssa.Instruction) []deed {
	switch instr := instr.(type) {
	case *ssa.Store:
		return in.deedsOfStore(instr)
	case *ssa.MapUpdate:
		at := in.locate(instr.Map)
		if step := in.stepOf(instr.Value, at); step != 0 {
			return []deed{{verb: step, location: at}}
		}
		return append(in.keeping(at, instr.Value), deed{verb: enters, location: at, of: unconverted(instr.Key).Type()})
	case *ssa.Send:
		return []deed{in.sending(instr.Chan, instr.X)}
	case *ssa.UnOp:
		if instr.Op == token.ARROW {
			return in.receiving(instr.X, true)
		}
	case *ssa.Select:
		var deeds []deed
		for _, clause := range instr.States {
			if clause.Send != nil {
				deeds = append(deeds, in.sending(clause.Chan, clause.Send))
			} else {
				deeds = append(deeds, in.receiving(clause.Chan, inLoop(instr.Block()) || !instr.Blocking)...)
			}
		}
		return deeds
	case *ssa.Go:
		return inBackground(in.deedsOfCall(&instr.Call))
	case ssa.CallInstruction:
		return in.deedsOfCall(instr.Common())
	}
	return nil
}

func (in *reader) sending(ch, value ssa.Value) deed {
	return deed{verb: sends, location: in.locate(ch), given: in.parameter(value)}
}

// receiving returns the deeds of a receive. It is patient unless something else, such as a timer, can end the wait for good.
func (in *reader) receiving(ch ssa.Value, isPatient bool) []deed {
	if call, _ := callOf(ch); call != nil {
		from := operands(&call.Call)
		switch {
		case len(from) != 1:
			return nil
		case isContext(from[0].Type()):
			return []deed{{verb: obeys}}
		}
		ch = from[0] // a getter, as in <-closer.Closed()
	}
	deeds := []deed{{verb: receives, location: in.locate(ch)}}
	if isPatient {
		deeds = append(deeds, deed{verb: waits, location: deeds[0].location})
	}
	return deeds
}

// inBackground returns what it means to do some deeds in a new goroutine.
func inBackground(deeds []deed) []deed {
	started := []deed{{verb: starts}}
	for _, d := range deeds {
		switch d.verb {
		case waits:
			d.verb = runs
		case closes:
			d.verb = awaits
		case obeys, runs:
		default:
			continue
		}
		started = append(started, d)
	}
	return started
}

func (in *reader) deedsOfStore(store *ssa.Store) []deed {
	switch address := store.Addr.(type) {
	case *ssa.FieldAddr, *ssa.Global:
	case *ssa.IndexAddr:
		if _, isTemporary := address.X.(*ssa.Alloc); isTemporary {
			return nil
		}
	default:
		return nil
	}
	at := in.locate(store.Addr)
	if step := in.stepOf(store.Val, at); step != 0 {
		return []deed{{verb: step, location: at}}
	}
	if n, _ := constantOf(store.Val); n == 1 && isAlloc(at.root) {
		return []deed{{verb: raises, location: at}} // a count that starts at one
	}
	call, _ := callOf(store.Val)
	_, isSliced := store.Val.(*ssa.Slice)
	switch {
	case call != nil && isBuiltin(&call.Call, "append"):
		if _, isCut := call.Call.Args[0].(*ssa.Slice); isCut {
			return []deed{{verb: removes, location: at}}
		}
		var deeds []deed
		for _, value := range appended(call) {
			deeds = append(deeds, in.keeping(at, value)...)
		}
		return deeds
	case isNil(store.Val), isSliced && in.locate(store.Val).place == at.place, call != nil && verbOfName(calleeOf(&call.Call)) == removes:
		return []deed{{verb: removes, location: at}}
	}
	return slices.DeleteFunc(in.keeping(at, store.Val), func(d deed) bool { return d.verb == enters && namedOf(d.of) == nil })
}

// stepOf returns raises or lowers if a value is that of a place, changed by one.
func (in *reader) stepOf(value ssa.Value, at location) verb {
	sum, ok := value.(*ssa.BinOp)
	if !ok {
		return 0
	}
	if n, _ := constantOf(sum.Y); n != 1 || in.locate(sum.X).place != at.place {
		return 0
	}
	return map[token.Token]verb{token.ADD: raises, token.SUB: lowers}[sum.Op]
}

// appended returns the values that a call of append lists.
func appended(call *ssa.Call) []ssa.Value {
	list, ok := call.Call.Args[1].(*ssa.Slice)
	if !ok {
		return nil
	}
	var values []ssa.Value
	for _, use := range referrers(list.X) {
		if element, ok := use.(*ssa.IndexAddr); ok {
			values = append(values, assigned(element)...)
		}
	}
	return values
}

// keeping returns the deeds of putting a value in a place.
func (in *reader) keeping(at location, value ssa.Value) []deed {
	if basic, ok := value.Type().Underlying().(*types.Basic); ok && basic.Info()&(types.IsString|types.IsBoolean|types.IsFloat) != 0 {
		return nil
	}
	deeds := []deed{{verb: enters, location: at, of: unconverted(value).Type(), given: in.parameter(value)}}
	if held, ok := in.holding(deed{verb: holds, location: at}, value); ok {
		deeds = append(deeds, held)
	}
	return deeds
}

// parameter returns the one that v is, or nil.
func (in *reader) parameter(v ssa.Value) *ssa.Parameter {
	for _, source := range in.sources(v) {
		if param, ok := source.(*ssa.Parameter); ok {
			return param
		}
	}
	return nil
}
