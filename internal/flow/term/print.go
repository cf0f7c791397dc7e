package term

import (
	"fmt"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxPrinted bounds the terms that one string shows, so that a trace stays readable. The rest are "...".
const maxPrinted = 32

// String returns t as Go would write it, where Go can: arg0.conn.mu, &x.f, len(arg1), t3 == 0.
//
// A symbol is named by its place, or else by the SSA value that made it, or else by a question mark and
// part of its shape. The text is for people: different terms can have the same. Printing changes nothing.
func (t *Term) String() string {
	p := printer{left: maxPrinted}
	p.term(t)
	return p.String()
}

type printer struct {
	strings.Builder
	left int // how many more terms it may show
}

// spend reports whether there is room for one more term. If not, it marks the gap.
func (p *printer) spend() bool {
	if p.left--; p.left < 0 {
		p.WriteString("...")
	}
	return p.left >= 0
}

func (p *printer) term(t *Term) {
	if t == nil {
		p.WriteString("nil")
		return
	}
	if !p.spend() {
		return
	}
	switch t.Kind {
	case Constant:
		if t.Size != nil {
			fmt.Fprintf(p, "string(len %d)", t.Size.N) // only a hash of the text is kept
		} else {
			fmt.Fprint(p, t.N)
		}
	case Symbol:
		p.symbol(t)
	case Deref:
		if t.Base.LastGlobal() == "" {
			p.WriteByte('*')
		}
		p.operand(t.Base)
	case Field, Element:
		p.selection(t)
	case FieldAddr, ElemAddr:
		p.WriteByte('&')
		p.selection(t)
	case Aggregate:
		p.aggregate(t)
	case View:
		p.operand(t.Base)
		if t.N != 0 {
			p.WriteString("[?:]")
		} else {
			p.WriteString("[:]")
		}
	case Box:
		p.list("any(", []*Term{t.Base}, "", ")")
	case Wrap:
		p.list("wrap(", []*Term{t.Base}, "", ")")
	case Closure:
		p.WriteString(t.Fn.Name())
		if len(t.Parts) > 0 {
			p.list("{", t.Parts, ", ", "}")
		}
	case Tuple:
		p.list("(", t.Parts, ", ", ")")
	case Union:
		p.list("oneof(", t.Parts, ", ", ")")
	case Operation:
		p.nested(t.Base)
		fmt.Fprintf(p, " %s ", t.Op)
		p.nested(t.Index)
	case Length:
		p.list("len(", []*Term{t.Base}, "", ")")
	case HasType:
		p.hasType(t)
	}
}

func (p *printer) symbol(t *Term) {
	switch {
	case t.LastGlobal() != "":
		p.WriteString("&" + t.LastGlobal())
	case t.Place != nil:
		p.WriteString(t.Place.String())
	case t.Origin != nil:
		p.WriteString(t.Origin.Name())
	default:
		fmt.Fprintf(p, "?%x", uint16(t.Shape))
	}
}

// nested writes an operand of an operation.
func (p *printer) nested(t *Term) {
	if t != nil && t.Kind == Operation {
		p.list("(", []*Term{t}, "", ")")
	} else {
		p.term(t)
	}
}

// operand writes t before a selector or after a star. The address of a global is written as the global.
func (p *printer) operand(t *Term) {
	if name := t.LastGlobal(); name != "" {
		p.WriteString(name)
	} else {
		p.nested(t)
	}
}

// selection writes a field or element. Like Go, it leaves out the indirection before one.
func (p *printer) selection(t *Term) {
	switch base := t.Base; {
	case base.Kind == Deref:
		p.operand(base.Base)
	case !base.IsAddress():
		p.operand(base)
	case p.spend():
		p.selection(base)
	}
	p.step(t.Step, t.Index)
}

func (p *printer) step(step *summary.Step, index *Term) {
	switch {
	case step.Kind == summary.Field:
		p.WriteString("." + step.Name)
	case step.Name != "":
		p.list("["+step.Name+" ", []*Term{index}, "", "]")
	default:
		p.list("[", []*Term{index}, "", "]")
	}
}

func (p *printer) aggregate(t *Term) {
	if !t.Base.IsZero() {
		p.list("(", []*Term{t.Base}, "", ")")
	}
	p.WriteByte('{')
	for i, e := range t.Entries {
		if i > 0 {
			p.WriteString(", ")
		}
		if p.left <= 0 {
			p.WriteString("...")
			break
		}
		p.step(e.Step, e.Index)
		p.WriteString(": ")
		p.term(e.Value)
	}
	p.WriteByte('}')
}

func (p *printer) hasType(t *Term) {
	if t.Step == signalStep {
		p.list("signalled(", []*Term{t.Base}, "", ")")
		return
	}
	p.nested(t.Base)
	p.WriteString(".(" + t.Name() + ")")
}

func (p *printer) list(open string, terms []*Term, separator, end string) {
	p.WriteString(open)
	for i, t := range terms {
		if i > 0 {
			p.WriteString(separator)
		}
		if p.term(t); p.left < 0 {
			break
		}
	}
	p.WriteString(end)
}
