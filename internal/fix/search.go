package fix

import (
	"go/token"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/rewrite"
	"github.com/pairlint/pairlint/internal/report"
)

// maxLines bounds the functions that get fixes. Each proposal has its function analysed again.
const maxLines = 1000

// A search improves all the functions with leaks side by side, so that one
// analysis of the package tries a proposal for each.
type search struct {
	*program
	functions []*function
	leaks     []token.Pos
	singly    bool
}

func newSearch(p *program, leaks []token.Pos) (*search, error) {
	s := &search{program: p, leaks: leaks}
	versions := map[*function]*version{}
	owners := make([]*function, len(leaks))
	for i, pos := range leaks {
		if !isEditable(p.src.File(pos)) {
			continue
		}
		fn, err := s.functionAt(pos)
		if err != nil {
			return nil, err
		}
		if owners[i] = fn; fn != nil {
			versions[fn] = fn.best
		}
	}
	exams, err := p.examine(versions)
	if err != nil {
		return nil, err
	}
	s.functions = slices.DeleteFunc(s.functions, func(fn *function) bool { return exams[fn] == nil })
	for i, fn := range owners {
		if exam := exams[fn]; exam != nil {
			fn.best.exam = exam
			fn.best.aim(i, int(leaks[i]-fn.pos))
		}
	}
	return s, nil
}

func (s *search) functionAt(pos token.Pos) (*function, error) {
	f := s.files[slices.Index(s.src.Files, s.src.File(pos))]
	for i, decl := range declarations(f.Original) {
		if !contains(decl, pos) {
			continue
		}
		if lines := s.src.Fset.File(pos); lines.PositionFor(decl.End(), false).Line-lines.PositionFor(decl.Pos(), false).Line > maxLines {
			break
		}
		if known := slices.IndexFunc(s.functions, func(fn *function) bool { return fn.pos == decl.Pos() }); known >= 0 {
			return s.functions[known], nil
		}
		if err := s.read(f); err != nil {
			return nil, err
		}
		fn := &function{file: f, index: i, pos: decl.Pos(), start: int(decl.Pos() - f.Original.FileStart), end: int(decl.End() - f.Original.FileStart)}
		fn.best = &version{text: f.text[fn.start:fn.end]}
		s.functions = append(s.functions, fn)
		return fn, nil
	}
	return nil, nil
}

// run goes on until no proposal improves any function. It ends, since each one that does removes a leak.
func (s *search) run(unsafe bool) {
	queues := map[*function][]rewrite.Proposal{}
	for _, fn := range s.functions {
		queues[fn] = fn.best.proposals(unsafe)
	}
	for {
		trials := map[*function]*version{}
		for fn, queue := range queues {
			for ; len(queue) > 0 && trials[fn] == nil; queue = queue[1:] {
				if next, ok := fn.best.after(queue[0]); ok {
					trials[fn] = next
				}
			}
			queues[fn] = queue
		}
		if len(trials) == 0 {
			return
		}
		exams, _ := s.examine(trials) // a proposal that does not compile is simply not taken
		for fn, exam := range exams {
			trial := trials[fn]
			if trial.exam = exam; trial.improves(fn.best) {
				if s.singly {
					trial.targets = slices.DeleteFunc(trial.targets, func(t target) bool { return t.leak != trial.mended[0] })
				}
				fn.best, queues[fn] = trial, trial.proposals(unsafe)
			} else {
				fn.best.refused = append(fn.best.refused, trial.text)
			}
		}
	}
}

// fixes returns the fix for each of the leaks, or nil.
func (s *search) fixes() []*report.Fix {
	fixes := make([]*report.Fix, len(s.leaks))
	for _, fn := range s.functions {
		var fix *report.Fix
		for _, leak := range fn.best.removed() {
			if fix == nil {
				fix = s.fixOf(fn)
				for _, mended := range fn.best.mended {
					fix.Touches = append(fix.Touches, report.At(s.src.Fset, s.leaks[mended]))
				}
			}
			fixes[leak] = fix
		}
	}
	return fixes
}
