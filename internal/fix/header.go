package fix

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// header returns the edits that add imports and includes to f. Each depends on
// nothing but the file and what it adds, so that fixes with the same need merge.
func (p *program) header(f *file, needs site.Needs) []syntax.Edit {
	var edits []syntax.Edit
	if needs.Stdlib {
		edits = append(edits, f.include("<stdlib.h>")...)
	}
	for _, path := range needs.Imports {
		edits = append(edits, f.addImport(strconv.Quote(path)))
	}
	return edits
}

func (f *file) lineStart(pos token.Pos) int {
	return strings.LastIndexByte(f.text[:pos-f.Original.FileStart], '\n') + 1
}

func (f *file) nextLine(pos token.Pos) int {
	at := int(pos - f.Original.FileStart)
	return at + strings.IndexByte(f.text[at:], '\n') + 1
}

func (f *file) insert(at int, text string) syntax.Edit {
	return syntax.Edit{Start: at, End: at, Text: strings.ReplaceAll(text, "\n", syntax.Newline(f.text))}
}

func (f *file) importDecls() []*ast.GenDecl {
	var decls []*ast.GenDecl
	for _, decl := range f.Original.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			decls = append(decls, gen)
		}
	}
	return decls
}

// addImport puts an import in its sorted place in the first group, or else after the other imports.
func (f *file) addImport(quoted string) syntax.Edit {
	last := f.Original.Name.End()
	for _, decl := range f.importDecls() {
		last = decl.End()
		specs := make([]*ast.ImportSpec, len(decl.Specs))
		for i, spec := range decl.Specs {
			specs[i] = spec.(*ast.ImportSpec)
		}
		if !decl.Lparen.IsValid() || f.lineStart(decl.Lparen) == f.lineStart(decl.Rparen) || slices.ContainsFunc(specs, cgo.IsImport) {
			continue
		}
		at := f.nextLine(decl.Lparen)
		for _, spec := range specs {
			if f.lineStart(spec.Pos()) == at && spec.Path.Value < quoted {
				at = f.nextLine(spec.End())
			}
		}
		return f.insert(at, "\t"+quoted+"\n")
	}
	return f.insert(f.nextLine(last), "\nimport "+quoted+"\n")
}

// include adds a header at the end of the preamble, behind any feature macros.
func (f *file) include(header string) []syntax.Edit {
	for _, decl := range f.importDecls() {
		for _, spec := range decl.Specs {
			if !cgo.IsImport(spec.(*ast.ImportSpec)) {
				continue
			}
			if strings.Contains(f.text[:spec.Pos()-f.Original.FileStart], "#include "+header) {
				return nil
			}
			at := spec.Pos()
			if len(decl.Specs) == 1 && spec.(*ast.ImportSpec).Doc == nil {
				at = decl.Pos()
			}
			return []syntax.Edit{f.insert(f.lineStart(at), "// #include "+header+"\n")}
		}
	}
	return nil
}
