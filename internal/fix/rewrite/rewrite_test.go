package rewrite_test

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/fix/fixtest"
	"github.com/pairlint/pairlint/internal/fix/rewrite"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

func TestFirstProposal(t *testing.T) {
	const (
		acquire = "h, err := open(); if err != nil { return }\n"
		fails   = "if step() != nil { return }\n"
		atExit  = "if step() != nil { h.Close() return } "
	)
	for name, c := range map[string]struct{ body, want string }{
		"the release is last": {fails + "h.Close()", "defer h.Close() " + fails},
		"a call follows it":   {fails + "h.Close(); here()", atExit + "h.Close(); here()"},
		"a defer would overtake it": {
			"defer here()\n" + fails + "h.Close()", "defer here() " + atExit + "h.Close()",
		},
		"it is handed over": {fails + "global = h", atExit + "global = h"},
		"an exit may or may not have it": {
			"if p {\nglobal = h\n}\nif !p { return }",
			`releaseH := true defer func() { if releaseH { h.Close() } }()
			if p { releaseH = false global = h } if !p { return }`,
		},
	} {
		proposals, text := propose(t, acquire+c.body)
		if len(proposals) == 0 {
			t.Errorf("%s: no proposal", name)
			continue
		}
		got, err := syntax.Apply(text, proposals[0].Edits)
		if want := "func f(p bool) {" + acquire + c.want + " }"; err != nil || squeeze(got) != squeeze(want) {
			t.Errorf("%s: got %v\n%s", name, err, got)
		}
	}
}

func TestNoProposalForWhatAnEarlierDeferUses(t *testing.T) {
	if proposals, _ := propose(t, "var h *H; defer func() { count = h.n }(); h, _ = open()"); len(proposals) > 0 {
		t.Errorf("got %q", proposals[0].Message)
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// propose returns the proposals for a leak of what open returns, and the text that they edit.
func propose(t *testing.T, body string) ([]rewrite.Proposal, string) {
	tree := fixtest.Function(t, body)
	editor := syntax.Editor{Text: fixtest.Text(body), File: tree.Files[0], Base: tree.Decl.Pos()}
	leak := verdict.Verdict{Usage: &verdict.Usage{}}
	for call := range syntax.All[*ast.CallExpr](tree.Decl) {
		if callee := tree.Callee(call); callee.Name == "open" {
			op := callee.Op(rules.Acquire, nil)
			leak.Obligation = verdict.Obligation{
				Func: &ssa.Function{Pkg: &ssa.Package{Pkg: tree.Types}},
				At:   instruction{pos: call.Lparen}, Pair: op.Pair, Op: op, Origin: callee.Full, ReleasesReceiver: true,
			}
		}
	}
	return rewrite.Propose(&site.Function{Tree: tree, Editor: editor, Builds: oneBuild{}}, leak), editor.Source(tree.Decl)
}

// An instruction has only a position, by which a site finds its call.
type instruction struct {
	ssa.Instruction
	pos token.Pos
}

func (i instruction) Pos() token.Pos { return i.pos }

type oneBuild struct{}

func (oneBuild) Varies(types.Object) bool           { return false }
func (oneBuild) Accompanies(_, _ types.Object) bool { return true }
