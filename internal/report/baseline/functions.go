package baseline

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
)

// functions has a hash of the code of each function of a file, by the name that findings give it.
type functions map[string]string

// readFunctions returns nil for a file that cannot be read as Go.
func readFunctions(name string) functions {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	found := functions{}
	add := func(name string, n ast.Node) {
		found[name] = hashCode(found[name], text[n.Pos()-file.FileStart:n.End()-file.FileStart])
	}
	add("", file.Name) // a comment outside any function can be a finding
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil {
				add(funcName(decl), decl.Body)
			} else {
				add(funcName(decl), decl)
			}
		case *ast.GenDecl:
			if decl.Tok == token.VAR && hasCall(decl) {
				add("init", decl)
			}
		}
	}
	return found
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	return "(" + types.ExprString(decl.Recv.List[0].Type) + ")." + decl.Name.Name
}

func hasCall(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if _, ok := n.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

// hashCode adds code to an earlier hash. It leaves out comments, and the tokens that depend on line breaks.
func hashCode(earlier string, code []byte) string {
	h := sha256.New()
	fmt.Fprintln(h, earlier)
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	for {
		switch _, tok, literal := s.Scan(); tok {
		case token.EOF:
			return fmt.Sprintf("%x", h.Sum(nil)[:6])
		case token.SEMICOLON, token.COMMA:
		default:
			fmt.Fprintln(h, tok, literal)
		}
	}
}
