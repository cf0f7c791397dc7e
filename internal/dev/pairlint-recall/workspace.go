package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/cli/mirror"
	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/internal/sys/interrupt"
)

// A workspace is the mirror of a target, in which releases are deleted and pairlint is run.
type workspace struct {
	*target
	pairlint string
	mirror   *mirror.Mirror
	image    string   // of the target's directory
	env      []string // for commands that run there
	goroot   string   // the original, if the target is in it
}

// newWorkspace returns a workspace whose mirror the caller must close.
func newWorkspace(ctx context.Context, t *target, pairlint string) (*workspace, error) {
	pkgs, _, err := t.List(ctx, t.patterns)
	if err != nil {
		return nil, err
	}
	pkgs = slices.DeleteFunc(pkgs, func(p gocmd.Package) bool { return p.DepOnly || p.Dir == "" })
	places, err := t.Places(ctx)
	if err != nil {
		return nil, err
	}
	project := cmp.Or(settings.ProjectRoot(t.Dir), t.Dir)
	standard := slices.ContainsFunc(pkgs, func(p gocmd.Package) bool { return mirror.Within(places.GOROOT, p.Dir) })
	if standard {
		project = mirror.Real(places.GOROOT)
	}

	temp, err := os.MkdirTemp("", "pairlint-recall")
	if err != nil {
		return nil, err
	}
	m, err := mirror.New(mirror.Real(temp), project)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(temp))
	}
	// A "..." pattern does not follow the links that stand for unopened directories.
	err = m.Open(t.Dir)
	for _, p := range pkgs {
		err = errors.Join(err, m.Open(mirror.Real(p.Dir)))
	}
	if err := errors.Join(err, m.Ready()); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	w := &workspace{target: t, pairlint: pairlint, mirror: m, image: m.Path(t.Dir)}
	w.env = append(os.Environ(), "PWD="+w.image)
	if standard {
		w.goroot, w.env = project, append(w.env, "GOROOT="+m.Path(project))
	}
	return w, nil
}

// original returns the absolute name of the file that a command in the mirror calls name.
func (w *workspace) original(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(w.image, name)
	}
	// The build cache ignores where GOROOT is, so a finding there may name the file of an earlier mirror.
	src := filepath.Join(w.goroot, "src")
	if _, rest, ok := strings.Cut(name, src); ok && w.goroot != "" {
		return src + rest
	}
	if !w.mirror.Holds(name) {
		return mirror.Real(name)
	}
	return filepath.Join(w.Dir, report.Relative(w.image, name))
}

// lint returns the findings that the target has without some releases. They name the original files.
func (w *workspace) lint(ctx context.Context, deleted []*release) (findings []report.Finding, err error) {
	byFile := map[*file][]*release{}
	for _, r := range deleted {
		byFile[r.fn.file] = append(byFile[r.fn.file], r)
	}
	defer func() {
		for f := range byFile {
			err = errors.Join(err, w.mirror.Write(f.name, strings.NewReader(f.text)))
		}
	}()
	for f, releases := range byFile {
		if err := w.mirror.Write(f.name, strings.NewReader(without(f.text, releases))); err != nil {
			return nil, err
		}
	}

	// A baseline would hide findings, both old and new.
	cmd := interrupt.Command(ctx, w.pairlint, append([]string{"-format=json", "-baseline=off"}, w.args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = w.image, w.env, &stderr
	out, err := cmd.Output()
	if err == nil || cmd.ProcessState.ExitCode() == 1 {
		findings, err = parseReport(out)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", w.pairlint, err, bytes.TrimSpace(stderr.Bytes()))
	}
	for i, f := range findings {
		findings[i].Start.File = w.original(filepath.FromSlash(f.Start.File))
	}
	return findings, nil
}

func parseReport(out []byte) ([]report.Finding, error) {
	var r struct {
		Complete bool
		Findings []report.Finding
	}
	if err := json.Unmarshal(out, &r); err != nil {
		return nil, fmt.Errorf("reading its report: %w", err)
	}
	if !r.Complete {
		return nil, errors.New("its report is not complete")
	}
	return r.Findings, nil
}
