package gocode

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"
)

// A demand is what a doc comment says of a release.
type demand uint8

const (
	silent   demand = iota
	mentions        // it names the release
	requires        // the caller must call it
	waives          // the caller need not, or must not
)

var (
	sentenceEnd = regexp.MustCompile(`[.;:!](\s|$)|\n\n`)
	waiver      = regexp.MustCompile(`\b(need not|needn't|no need|not (necessary|required|needed|have to|need to)|n't (need|have) to|optional(ly)?|must not|should not|shouldn't|do not|don't|never|automatically)\b`)
	duty        = regexp.MustCompile(`\b(must|should|needs? to|ha(s|ve) to|required|responsib\w+|be sure|make sure|remember|ensure|always|essential|important|forget|leak\w*|when (you are |you're |it is )?(done|finished|no longer))\b`)
)

// demandOf reads the doc comment of an acquire for what it says of a release.
func demandOf(doc *ast.CommentGroup, release string) demand {
	if doc == nil {
		return silent
	}
	name := strings.ToLower(release)
	said := silent
	for _, sentence := range sentenceEnd.Split(strings.ToLower(doc.Text()), -1) {
		sentence = strings.Join(strings.Fields(sentence), " ")
		at := mentionOf(sentence, name)
		switch before := sentence[:max(at, 0)]; {
		case at < 0:
		case strings.HasSuffix(before, "after ") || strings.Contains(before, "after the") || strings.Contains(before, "after calling") || strings.Contains(before, "once "):
			// "It must not be used after Close" says nothing of who calls that.
		case strings.HasPrefix(before, "if ") && !strings.Contains(before, ","):
			// Nor does "if it is closed, it must ...".
		case waiver.MatchString(sentence) && !strings.Contains(sentence, "forget") && !strings.Contains(sentence, "leak"):
			if waiver.MatchString(before) || strings.Contains(sentence, "optional") || strings.Contains(sentence, "automatically") {
				return waives
			}
		case duty.MatchString(sentence):
			said = requires
		default:
			said = max(said, mentions)
		}
	}
	return said
}

// mentionOf returns where a sentence has a word, as it is or as "closed" and "closing" have "close", or -1.
func mentionOf(sentence, name string) int {
	stem := strings.TrimSuffix(name, "e")
	forms := []string{name, stem + "ed", stem + "ing", name + name[len(name)-1:] + "ed", name + "d"}
	at := 0
	for _, w := range strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if at += strings.Index(sentence[at:], w); slices.Contains(forms, w) {
			return at
		}
		at += len(w)
	}
	return -1
}

func docOf(fn *ssa.Function) *ast.CommentGroup {
	if decl, ok := fn.Syntax().(*ast.FuncDecl); ok {
		return decl.Doc
	}
	return nil
}

// demandOfAny returns the strongest demand that a comment makes of any of the releases.
func demandOfAny(doc *ast.CommentGroup, releases []*types.Func) demand {
	said := silent
	for _, release := range releases {
		said = max(said, demandOf(doc, release.Name()))
	}
	return said
}
