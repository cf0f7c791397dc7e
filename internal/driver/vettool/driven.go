package vettool

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/headers"
	"github.com/pairlint/pairlint/internal/driver/unitrun"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// A drivenUnit is a unit that the pairlint command asked for.
type drivenUnit struct {
	*unit
	files *unitrun.Unit
	rules *rules.Config
	id    UnitID
}

// A product is all that a unit writes.
type product struct {
	vetx   []byte
	record []byte // a Record, as a line of JSON
	faulty bool
}

// runDriven writes the facts and the record of u.
func runDriven(u *unit, flags toolFlags) error {
	dir := os.Getenv(dirEnv)
	config, err := flags.LoadRules(dir)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(flags.key, (&settings.Settings{Rules: config}).Key(dir)+".") {
		return errors.New("the rules changed during the run")
	}
	d := &drivenUnit{unit: u, rules: config, id: UnitID{u.ImportPath, filepath.Base(u.Dir), u.tested()}}
	if u.usesCgo() {
		var cgo headers.Packages
		if err := readJSON(os.Getenv(cgoEnv), &cgo); err != nil {
			return err
		}
		if err := cgo[u.Dir].Refresh(u.GoFiles); err != nil {
			return err
		}
	}
	if d.files, err = unitrun.Read(&u.Config); err != nil {
		return err
	}
	p, err := d.produce(Job(flags.job), slices.Contains(strings.Split(flags.insist, ","), d.id.tag()))
	if err != nil {
		return err
	}
	return d.save(p)
}

func (d *drivenUnit) produce(job Job, insisted bool) (*product, error) {
	switch {
	case job == Survey:
		return d.run(lint.FactTypes(), d.rules, surveyInto)
	case !insisted && (!d.own() || d.neverTarget()):
		return d.runOnce(d.exportInputs(), exportInto)
	}
	if !d.own() {
		job = Lint
	}
	return d.runOnce(d.lintInputs(job), lintInto(job))
}

// exportInputs returns the settings that facts depend on, besides the [rules.Questions].
func (d *drivenUnit) exportInputs() string {
	if d.standard() { // its summaries are the same at every level
		return "export"
	}
	return "export " + d.rules.MaxLevel().String()
}

// lintInputs returns the same for findings.
func (d *drivenUnit) lintInputs(job Job) string {
	return fmt.Sprintf("%s %s %q", job, d.rules.SettingsHash(), filepath.Dir(d.rules.Path))
}

// runOnce is [drivenUnit.run] unless a memo has the product.
func (d *drivenUnit) runOnce(inputs string, fill filler) (*product, error) {
	m := openMemo(d.files, d.rules, inputs)
	if p := m.recall(); p != nil {
		return p, nil
	}
	watched, asked := d.rules.Watch()
	p, err := d.run(lint.FactTypes(), watched, fill)
	if err == nil && !p.faulty {
		m.remember(asked(), p)
	}
	return p, err
}

func (d *drivenUnit) run(facts []analysis.Fact, config *rules.Config, fill filler) (*product, error) {
	if err := logWork(d.ID); err != nil {
		return nil, err
	}
	tuneRuntime()
	record := &Record{Unit: d.id}
	vetx, err := d.files.Run(facts, func(pass *analysis.Pass) {
		assumeSameRules(pass, config)
		fill(record, pass, &lint.Linter{Settings: settings.Settings{Rules: config}})
		record.Fits = config.Fits(pass.Pkg)
	})
	if err != nil {
		return nil, err
	}
	faulty := len(record.Faults) > 0
	if faulty {
		record.Spelling = config.Spelling()
	}
	line, err := json.Marshal(record)
	return &product{vetx, append(line, '\n'), faulty}, err
}

func (d *drivenUnit) save(p *product) error {
	if err := os.WriteFile(d.VetxOutput, p.vetx, 0o666); err != nil {
		return err
	}
	if d.Stdout == "" { // a go command that takes it from the pipe
		_, err := os.Stdout.Write(p.record)
		return err
	}
	return os.WriteFile(d.Stdout, p.record, 0o666)
}

// assumeSameRules keeps the hash of the rules out of the facts. It is there for
// drivers under which packages may have different rules, and would make every
// importer's work depend on every rule.
func assumeSameRules(pass *analysis.Pass, config *rules.Config) {
	hash, export, read := config.Hash(), pass.ExportPackageFact, pass.ImportPackageFact
	pass.ExportPackageFact = func(fact analysis.Fact) {
		if p, ok := fact.(*summary.Package); ok {
			p.Rules = ""
		}
		export(fact)
	}
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool {
		found := read(pkg, fact)
		if p, ok := fact.(*summary.Package); ok {
			p.Rules = hash
		}
		return found
	}
}
