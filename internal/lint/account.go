package lint

import (
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/code/ignore"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/report/account"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// runAnd is [Linter.Run], and then gives the result of the analysis, unfiltered, to more.
func (l *Linter) runAnd(pass *analysis.Pass, more func(*source.Package, *finding.Result) error) *Result {
	return l.run(pass, func(pass *analysis.Pass, r *Result) error {
		raw, err := check.Run(pass, r.src, l.Rules, check.Options{})
		if err != nil {
			return err
		}
		r.addFaults(raw)
		err = more(r.src, raw)
		l.filter(raw, r)
		return err
	})
}

// Locate is [Linter.Run], and also returns the calls that have an obligation.
func (l *Linter) Locate(pass *analysis.Pass) (r *Result, acquires []account.Span) {
	r = l.runAnd(pass, func(src *source.Package, raw *finding.Result) error {
		for _, o := range raw.Obligations {
			if o.Callee != "" {
				acquires = append(acquires, spanOf(src, o.Pos, o.End))
			}
		}
		return nil
	})
	return r, acquires
}

// Account is [Linter.Run], and also accounts for each call on some lines, and for each obligation that starts, ends or is lost there.
// The accounts know nothing of the baseline, and have no Source for a pair of a pack or the rule file.
func (l *Linter) Account(pass *analysis.Pass, lines Lines) (r *Result, accounts []account.Account) {
	r = l.runAnd(pass, func(src *source.Package, raw *finding.Result) error {
		from, to, isHere := lines.in(src)
		if !isHere {
			return nil
		}
		a := &accountant{Linter: l, src: src, raw: raw, from: from, to: to}
		var err error
		if a.Inquiry, err = check.Inquire(pass, src, l.Rules, a.from, a.to); err == nil {
			accounts = a.accounts()
		}
		return err
	})
	return r, accounts
}

func spanOf(src *source.Package, start, end token.Pos) account.Span {
	return account.Span{Start: report.At(src.Fset, start), End: report.At(src.Fset, end)}
}

// An accountant accounts for one line.
type accountant struct {
	*Linter
	*check.Inquiry
	src      *source.Package
	raw      *finding.Result
	from, to token.Pos
}

func (a *accountant) has(pos token.Pos) bool { return a.from <= pos && pos <= a.to }

func (a *accountant) accounts() (accounts []account.Account) {
	for _, o := range a.raw.Obligations {
		ends := a.Ends[explain.Site{Pos: o.Pos, End: o.End, Pair: o.Pair}]
		if o.Obstacle.Pos.IsValid() {
			ends = append(slices.Clip(ends), o.Obstacle)
		}
		if a.concerns(o, ends) {
			accounts = append(accounts, a.account(o, ends))
		}
	}
	for _, c := range a.Calls {
		span := spanOf(a.src, c.Pos, c.End)
		if !slices.ContainsFunc(accounts, func(other account.Account) bool { return other.Span == span }) {
			accounts = append(accounts, account.Account{Span: span, Callee: c.Callee, Evidence: c.Reason})
		}
	}
	slices.SortStableFunc(accounts, func(x, y account.Account) int { return x.Start.Compare(y.Start) })
	return accounts
}

// concerns reports whether an obligation starts on the line, or has an end, a finding or a leaking exit there.
func (a *accountant) concerns(o finding.Obligation, ends []finding.Step) bool {
	isReported := func(i int) bool {
		f := &a.raw.Findings[i]
		return a.has(f.Pos) || slices.ContainsFunc(f.Exits, func(e finding.Exit) bool { return a.has(e.Step.Pos) })
	}
	endsHere := slices.ContainsFunc(ends, func(s finding.Step) bool { return a.has(s.Pos) })
	return a.has(o.Pos) || a.has(o.End) || endsHere || slices.ContainsFunc(o.Findings, isReported)
}

func (a *accountant) account(o finding.Obligation, ends []finding.Step) account.Account {
	acc := account.Account{
		Span: spanOf(a.src, o.Pos, o.End), Callee: o.Callee, Evidence: o.Evidence, Pair: o.Pair, Origin: o.Origin,
		Answer: o.Answer, Reason: o.Reason, Panics: a.Rules.LevelFor(a.src.File(o.Pos).Name).String(),
	}
	if slices.ContainsFunc(a.Directives, func(d rules.Declaration) bool { return !d.Inferred && d.Func == o.Origin && d.Pair == o.Pair }) {
		acc.Source = "from a directive on " + o.Origin
	}
	for row := range assumption.All.Rows() {
		if slices.Contains(o.Assumptions, row.Name) {
			acc.Assumptions = append(acc.Assumptions, row.Name+": "+row.Reason)
		}
	}
	for _, step := range ends {
		acc.Ends = append(acc.Ends, report.Step{Position: report.At(a.src.Fset, step.Pos), Text: step.Text})
	}
	for _, i := range o.Findings {
		acc.Findings = append(acc.Findings, a.fate(a.raw.Findings[i]))
	}
	return acc
}

// fate returns a finding as it is shown, or else why it is not. The filter decides, and this only finds its reason.
func (a *accountant) fate(f finding.Finding) account.Finding {
	alone, filtered := f, &Result{src: a.src}
	alone.Exits = slices.Clone(f.Exits)
	a.filter(&finding.Result{Findings: []finding.Finding{alone}}, filtered)
	comments := a.commentsOn(&f)
	i := slices.IndexFunc(filtered.Findings, func(shown Finding) bool { return shown.Check != finding.Directive })
	if i < 0 {
		return account.Finding{Finding: resolve(a.src.Fset, &f), Hidden: a.whyHidden(&f, comments, filtered.Stats.Minor > 0)}
	}
	shown := account.Finding{Finding: filtered.Findings[i].Finding}
	if len(shown.Exits) < len(f.Exits) && comments != "" {
		shown.Trimmed = "some exits are accepted by " + comments
	} else if len(shown.Exits) < len(f.Exits) {
		shown.Trimmed = "the exits by a panic are left out, since " + finding.PanicLeak + " is disabled here"
	}
	return shown
}

// commentsOn names those that silence f or one of its exits, or returns "".
func (a *accountant) commentsOn(f *finding.Finding) string {
	comments := ignore.Collect(a.src, true)
	comments.Silences(f)
	for _, e := range f.Exits {
		comments.SilencesAt(f, e.Check, e.Step.Pos)
	}
	var places []string
	for _, pos := range slices.Sorted(slices.Values(comments.Used())) {
		places = append(places, strconv.Itoa(report.At(a.src.Fset, pos).Line))
	}
	if len(places) == 0 {
		return ""
	}
	return "the comment at line " + report.Abridge(places)
}

func (a *accountant) whyHidden(f *finding.Finding, comments string, isMinor bool) string {
	switch file := a.src.File(f.Pos); {
	case a.Rules.Excluded(file.Name):
		return "the rule file excludes this file"
	case !a.Rules.Tests && file.IsTest():
		return "findings in tests are turned off"
	case !a.Rules.Generated && file.IsGenerated():
		return "the file is generated; generated = true in the rule file shows its findings"
	case a.Rules.Disabled(file.Name, f.Check, ""):
		return "the check " + f.Check + " is disabled here"
	case a.Rules.Disabled(file.Name, "", f.Pair):
		return "the pair " + f.Pair + " is disabled here"
	case isMinor:
		return "it is a minor leak, which the end of the process takes back; -minor shows it"
	}
	return "it is accepted by " + comments
}
