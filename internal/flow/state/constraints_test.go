package state_test

import (
	"go/token"
	"go/types"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func wantRange(t *testing.T, s *state.State, of *term.Term, want summary.Range) {
	t.Helper()
	if got := s.RangeOf(of); !got.Equal(want) {
		t.Errorf("%v is in %v, want %v", of, got, want)
	}
}

func TestTestConstrainsItsOperand(t *testing.T) {
	s, terms := newState()
	n := param(0)
	s.Constrain(terms.Compare(token.GTR, n, terms.Constant(2)), summary.NonZero())
	s.Constrain(terms.Not(terms.Compare(token.LEQ, n, terms.Constant(5))), summary.False)
	wantRange(t, s, n, summary.Range{Lo: 3, Hi: 5})
	wantRange(t, s, terms.Not(n), summary.False)
	wantRange(t, s, terms.Compare(token.EQL, n, terms.Constant(4)), summary.Range{Lo: 0, Hi: 1})
	if len(s.Constraints) != 1 {
		t.Errorf("got the constraints %v, want one", s.Constraints)
	}
}

func TestContradictionChangesNothing(t *testing.T) {
	s, terms := newState()
	err := param(0)
	s.Constrain(err, summary.NonZero())
	if s.Constrain(terms.Not(err), summary.True) {
		t.Error("a value is both nil and not")
	}
	wantRange(t, s, err, summary.NonZero())
	s.Overrule(terms.Not(err), summary.True)
	wantRange(t, s, err, summary.False)
}

func TestEqualValuesShareWhatIsKnown(t *testing.T) {
	s, terms := newState()
	err, eof := param(0), param(1)
	s.Constrain(eof, summary.NonZero())
	s.Constrain(terms.Compare(token.EQL, err, eof), summary.NonZero())
	wantRange(t, s, err, summary.NonZero())
}

func TestLength(t *testing.T) {
	s, terms := newState()
	unknown, empty, full := param(0), param(1), param(2)
	wantRange(t, s, terms.LengthOf(unknown), summary.AtLeast(0))
	s.Constrain(empty, summary.False)
	wantRange(t, s, terms.LengthOf(empty), summary.False)
	s.Constrain(terms.LengthOf(full), summary.AtLeast(1))
	wantRange(t, s, full, summary.NonZero())

	// An empty slice need not be nil, but an empty string is the zero string.
	slice, text := param(3), param(4)
	text.Type = types.Typ[types.String]
	s.Constrain(terms.LengthOf(slice), summary.False)
	s.Constrain(terms.LengthOf(text), summary.False)
	wantRange(t, s, slice, summary.Any())
	wantRange(t, s, text, summary.False)
}

func TestResultsOfOneCallAreCorrelated(t *testing.T) {
	s, _ := newState()
	value, err := newTable().Symbol(1), newTable().Symbol(2)
	results := func(value, err summary.Range) summary.Guard {
		return summary.Guard{{Root: summary.Result, Index: 0, Range: value}, {Root: summary.Result, Index: 1, Range: err}}
	}
	err.Correlation = &term.Correlation{
		Results: []*term.Term{value, err},
		Guards:  []summary.Guard{results(summary.NonZero(), summary.False), results(summary.False, summary.NonZero())},
	}
	failed := s.Clone()
	s.Constrain(err, summary.False)
	failed.Constrain(err, summary.NonZero())
	wantRange(t, s, value, summary.NonZero())
	wantRange(t, failed, value, summary.False)
}

func TestConstrainReachable(t *testing.T) {
	s, _ := newState()
	server := param(0)
	conn := deref(server).Derive(term.Field, field("conn"), nil, 0)
	s.ConstrainReachable(term.AddressOf(conn, field("mu"), nil))
	wantRange(t, s, server, summary.AtLeast(1))
	wantRange(t, s, conn, summary.AtLeast(1))
}
