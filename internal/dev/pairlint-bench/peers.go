//go:build tools && linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The states in which a tool is measured, in the order in which they are reached.
const (
	cold      = "cold"      // compiled, and not analysed
	unchanged = "unchanged" // after the cold run
	edit      = "edit"      // after a function is added to editedFile
	built     = "built"     // after another such edit, which is compiled already
	ruleEdit  = "rules"     // after a rule is added, with editedFile restored
)

var states = []string{cold, unchanged, edit, built, ruleEdit}

const editedFile = "net/http/cookie.go"

// A comparison measures tools on a copy of the standard library.
type comparison struct {
	*workspace
	states           []string
	goroot, original string
}

type measurement struct{ tool, state string }

func peers(ctx context.Context, args []string) error {
	fs := flag.NewFlagSet("peers", flag.ExitOnError)
	w := new(workspace)
	w.declare(fs)
	var toolNames, targetNames []string
	for _, t := range tools {
		toolNames = append(toolNames, t.name)
	}
	for _, t := range targets {
		targetNames = append(targetNames, t.name)
	}
	chosenTools := choice(fs, "tools", toolNames, toolNames)
	chosenTargets := choice(fs, "targets", targetNames, targetNames[:1])
	chosenStates := choice(fs, "states", states, states)
	if err := fs.Parse(args); err != nil {
		return err
	}
	defer w.close()
	err := w.open(ctx)
	if err != nil {
		return err
	}
	c := &comparison{workspace: w, states: *chosenStates}
	if c.goroot, c.original, err = w.goroot(ctx); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(tools), func(t tool) bool { return !slices.Contains(*chosenTools, t.name) })
	for _, target := range targets {
		if !slices.Contains(*chosenTargets, target.name) {
			continue
		}
		costs, err := c.measure(ctx, target, chosen)
		if err != nil {
			return err
		}
		c.print(target, chosen, costs)
	}
	return nil
}

func (c *comparison) measure(ctx context.Context, target target, chosen []tool) (map[measurement][]cost, error) {
	if err := c.editSource(""); err != nil { // a run that was killed leaves its edit
		return nil, err
	}
	if err := c.compile(ctx, target); err != nil {
		return nil, err
	}
	costs := map[measurement][]cost{}
	// The tools take turns, so that a change in the machine's load falls on all.
	for range c.count {
		for _, tool := range chosen {
			if err := c.measureTool(ctx, target, tool, costs); err != nil {
				return nil, fmt.Errorf("%s on %s: %w", tool.name, target.name, err)
			}
		}
	}
	return costs, nil
}

func (c *comparison) compile(ctx context.Context, target target) error {
	_, err := c.within(command{args: slices.Concat([]string{"go", "list", "-export", "-test", "-deps"}, target.patterns)}).run(ctx)
	return err
}

func (c *comparison) measureTool(ctx context.Context, target target, tool tool, costs map[measurement][]cost) error {
	cmd, err := tool.start(ctx, c.workspace, target)
	if err != nil {
		return err
	}
	for _, state := range states {
		if state != cold && !slices.Contains(c.states, state) || state == ruleEdit && tool.config == "" {
			continue
		}
		if err := c.enter(state, tool); err != nil {
			return err
		}
		if state == built {
			if err := c.compile(ctx, target); err != nil {
				return err
			}
		}
		out, err := c.within(cmd).run(ctx)
		if err != nil {
			return err
		}
		if tool.broken != "" && bytes.Contains(out.stdout, []byte(tool.broken)) {
			return fmt.Errorf("it could not load the code:\n%s", out.stdout)
		}
		key := measurement{tool.name, state}
		costs[key] = append(costs[key], out.cost)
		fmt.Fprintf(os.Stderr, "%s, %s, %s: %.2f s, %d MiB\n", target.name, tool.name, state, out.cpu.Seconds(), out.peak>>10)
	}
	return c.editSource("")
}

// enter makes the edits that lead to state.
func (c *comparison) enter(state string, tool tool) error {
	addition, rules := "", tool.rules
	switch state {
	case unchanged:
		return nil
	case edit:
		// No two edits are the same, so no tool profits from what another compiled.
		addition = function("added" + rand.Text())
	case built:
		addition = function("added")
	case ruleEdit:
		rules += tool.newRule
	}
	if tool.config != "" {
		if err := os.WriteFile(filepath.Join(c.goroot, "src", tool.config), []byte(rules), 0o666); err != nil {
			return err
		}
	}
	return c.editSource(addition)
}

func function(name string) string {
	return "\nfunc " + name + "(c *Cookie) bool { return c.Name != \"\" }\n"
}

// editSource makes editedFile its original with an addition.
func (c *comparison) editSource(addition string) error {
	return copyFile(filepath.Join(c.goroot, "src", editedFile), filepath.Join(c.original, "src", editedFile), addition)
}

func (c *comparison) within(cmd command) command {
	cmd.dir, cmd.env = filepath.Join(c.goroot, "src"), slices.Concat(cmd.env, []string{"GOROOT=" + c.goroot})
	return cmd
}

func (c *comparison) print(target target, chosen []tool, costs map[measurement][]cost) {
	fmt.Printf("`%s`, with ratios to %s:\n\n", strings.Join(target.patterns, " "), reference)
	header("State", "Tool", "CPU s", "Ratio", "Peak MiB", "Ratio")
	for _, state := range c.states {
		var peer cost
		if runs := costs[measurement{reference, state}]; runs != nil {
			peer = median(runs)
		}
		for _, tool := range chosen {
			if runs := costs[measurement{tool.name, state}]; runs != nil {
				row(append([]string{state, tool.name}, median(runs).cells(peer)...)...)
			}
		}
	}
	fmt.Println()
}
