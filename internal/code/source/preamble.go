package source

import "go/ast"

// Preambles returns the comments of file that cgo reads as C.
func Preambles(file *ast.File) []*ast.CommentGroup {
	var groups []*ast.CommentGroup
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			spec, ok := spec.(*ast.ImportSpec)
			switch {
			case !ok || spec.Path.Value != `"C"`:
			case spec.Doc != nil:
				groups = append(groups, spec.Doc)
			case decl.Doc != nil && len(decl.Specs) == 1:
				groups = append(groups, decl.Doc)
			}
		}
	}
	return groups
}
