package judge

import (
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// judgeMisuse reports each wrong release or use that is on a path whose conditions agree.
func (j *judgement) judgeMisuse() {
	for _, o := range j.Outcomes {
		switch {
		case o.Check == "" || len(o.Doubts) > 0 || j.isExcused(o):
		case o.Check == finding.UseAfterRelease && j.Site.Pair.Uses != nil && j.ir.InTest(j.Fn):
			// Tests check that a closed handle gives an error.
		case o.Reason == verdict.NotAcquired && j.Site.Pair.Owed != rules.Always:
			// Such a count may be another acquire's to give back.
		default:
			j.report(o, o.Check, o.Reason)
		}
	}
}

// explainsLeak reports whether r is of a wrong release that was meant for the handle. The leak is then the same fault.
func explainsLeak(r verdict.Report) bool {
	return r.Check == finding.WrongRelease && r.Reason != verdict.NotAcquired
}
