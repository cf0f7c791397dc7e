package rewrite

import (
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// put inserts statements at the anchor, to run if the handle is held.
func put(s *site.Site, text string) syntax.Edit { return putAlways(s, onlyIf(s.Condition, text)) }

func onlyIf(condition, text string) string {
	if condition == "" {
		return text
	}
	return syntax.Block("if "+condition, text)
}

func putAlways(s *site.Site, text string) syntax.Edit {
	switch {
	case s.Hoisted != nil && text == "":
		return s.Before(s.Stmt, s.Name+" := "+s.Source(s.Hoisted))
	case s.Hoisted != nil:
		return s.Before(s.Stmt, s.Name+" := "+s.Source(s.Hoisted)+"\n"+text)
	case s.Previous != nil:
		return s.After(s.Previous, text)
	}
	return s.Inside(s.Scope.Pos(), text)
}
