package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// build returns the SSA form of the package, and its declared functions in
// source order. Unlike buildssa it does not end blocks at calls that never
// return: the analysis must tell an exit from a panic.
func build(pass *analysis.Pass) (*ssa.Package, []*ssa.Function) {
	prog := ssa.NewProgram(pass.Fset, 0)
	for _, imported := range pass.Pkg.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	info := withoutTables(pass.TypesInfo)
	pkg := prog.CreatePackage(pass.Pkg, pass.Files, info, false)
	pkg.Build()
	*info = types.Info{} // a generic function keeps it for instances with bodies of their own, which this mode does not build

	var funcs []*ssa.Function
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn := prog.FuncValue(pass.TypesInfo.Defs[decl.Name].(*types.Func)); fn != nil {
					funcs = append(funcs, fn)
				}
			}
		}
	}
	return pkg, append(funcs, pkg.Func("init"))
}

// withoutTables returns info less the initializers of globals that run no code.
// Tables are the larger part of some packages, and acquire nothing. An error stays, to show that it is not nil.
func withoutTables(info *types.Info) *types.Info {
	lean := *info
	lean.InitOrder = slices.DeleteFunc(slices.Clone(info.InitOrder), func(init *types.Initializer) bool {
		if types.Identical(init.Lhs[0].Type(), types.Universe.Lookup("error").Type()) {
			return false
		}
		for n := range ast.Preorder(init.Rhs) {
			switch n := n.(type) {
			case *ast.FuncLit:
				return false
			case *ast.CallExpr:
				if !info.Types[n.Fun].IsType() {
					return false
				}
			}
		}
		return true
	})
	return &lean
}

// shallow lists the trees of the standard library whose inner workings no handle is worth following through. Their
// summaries come from the bodies of their exported functions alone. Most programs depend on them all.
var shallow = []string{
	"runtime", "internal/runtime/...",
	// These only compute, and at length.
	"regexp/syntax", "vendor/golang.org/x/text/...", "crypto/internal/fips140/nistec/...", "crypto/internal/fips140/edwards25519/...",
	"crypto/internal/fips140/bigmod", "crypto/internal/fips140/mlkem", "crypto/internal/fips140/mldsa",
}

// isShallow reports whether a package of the standard library is in [shallow].
func isShallow(path string) bool {
	return slices.ContainsFunc(shallow, func(pattern string) bool {
		tree, whole := strings.CutSuffix(pattern, "/...")
		return path == tree || whole && strings.HasPrefix(path, tree+"/")
	})
}

// Needless returns a test for the functions of a standard package whose bodies [Options.ExportOnly] does not look at, or nil if
// it may look at any. A driver need not type-check those.
func Needless(path string) func(*ast.FuncDecl) bool {
	if !isShallow(path) {
		return nil
	}
	return func(fn *ast.FuncDecl) bool { return !fn.Name.IsExported() }
}

// withBodiesOf returns pass with only those bodies. The other functions are like those in assembly.
func withBodiesOf(pass *analysis.Pass, kept map[*types.Func]bool) *analysis.Pass {
	lean := *pass
	lean.Files = nil
	for _, file := range pass.Files {
		leanFile := *file
		leanFile.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && !kept[pass.TypesInfo.Defs[decl.Name].(*types.Func)] {
				bodiless := *decl
				bodiless.Body = nil
				leanFile.Decls[i] = &bodiless
			}
		}
		lean.Files = append(lean.Files, &leanFile)
	}
	return &lean
}
