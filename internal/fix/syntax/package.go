// Package syntax answers questions about the code that a fix is made for, and edits its text.
//
// The code is type-checked as the user wrote it: in a cgo file, C.name stands for
// cgo's declaration but keeps its own position. Nothing here knows of handles.
package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A Package is one version of a package, with what is known of the functions that it calls.
type Package struct {
	Types *types.Package
	Info  *types.Info
	Files []*ast.File
	Rules *rules.Set
	// Standard reports whether a package is part of the standard library.
	Standard func(*types.Package) bool
	// Summary returns that of a function which the code under repair names, or nil.
	Summary func(*types.Func) *summary.Function

	decls map[types.Object]*ast.FuncDecl
}

// NewInfo returns one that records all that a [Package] and the builder of SSA need.
func NewInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
	}
}

// Declaration returns that of a function of the package, or nil if it has no body in Go.
func (p *Package) Declaration(fn *types.Func) *ast.FuncDecl {
	if p.decls == nil {
		p.decls = map[types.Object]*ast.FuncDecl{}
		for _, file := range p.Files {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && cgo.Name(decl.Name.Name) == "" {
					p.decls[p.Info.Defs[decl.Name]] = decl
				}
			}
		}
	}
	return p.decls[fn]
}

// Reached yields the calls in n, and those in the functions of the package that they lead to.
func (p *Package) Reached(n ast.Node) iter.Seq[*ast.CallExpr] {
	return func(yield func(*ast.CallExpr) bool) {
		seen := map[*ast.FuncDecl]bool{}
		for todo := []ast.Node{n}; len(todo) > 0; todo = todo[1:] {
			for call := range All[*ast.CallExpr](todo[0]) {
				if !yield(call) {
					return
				}
				if decl := p.Declaration(p.Callee(call).Func); decl != nil && !seen[decl] {
					seen[decl], todo = true, append(todo, decl)
				}
			}
		}
	}
}

// A Callee is what the text of a call names. All of it is empty for a conversion or a function value.
type Callee struct {
	Name    string // unqualified
	Full    string // as a rule spells it
	Func    *types.Func
	C       bool
	Builtin bool // it is predeclared, or in package unsafe
	rules.Match
}

// Callee returns what a call names.
func (p *Package) Callee(call *ast.CallExpr) Callee {
	switch obj := typeutil.Callee(p.Info, call).(type) {
	case *types.Builtin:
		return Callee{Name: obj.Name(), Full: obj.Name(), Builtin: true}
	case *types.Func:
		fn := obj.Origin()
		if name := cgo.Name(fn.Name()); name != "" {
			match := p.Rules.Lookup(rules.Callee{C: name, Sig: cgo.Signature(fn.Name(), fn.Signature())})
			return Callee{Name: name, Full: "C." + name, Func: fn, C: true, Match: match}
		}
		callee := Callee{Name: fn.Name(), Full: fn.FullName(), Func: fn}
		if fn.Pkg() != nil { // error's method has none
			callee.Match = p.Rules.Lookup(rules.Callee{Func: fn, Sig: fn.Signature()})
		}
		return callee
	}
	return Callee{}
}

// Rule returns what a [[func]] rule says of c, which is nothing if there is none.
func (c Callee) Rule() rules.Func {
	if c.Match.Func == nil {
		return rules.Func{}
	}
	return *c.Match.Func
}

// Op returns the first thing that c does in a role, for any pair if pair is nil. It returns nil if there is none.
func (c Callee) Op(role rules.Role, pair *rules.Pair) *rules.Op {
	for i := range c.Ops {
		if op := &c.Ops[i]; op.Role == role && (pair == nil || op.Pair == pair) {
			return op
		}
	}
	return nil
}

// Receiver returns the operand whose method a call calls, or nil.
func (p *Package) Receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := p.Info.Selections[sel]; selection != nil && selection.Kind() == types.MethodVal {
			return sel.X
		}
	}
	return nil
}

// IsConversion reports whether a call converts its argument.
func (p *Package) IsConversion(call *ast.CallExpr) bool { return p.Info.Types[call.Fun].IsType() }

// Bare strips parentheses and conversions.
func (p *Package) Bare(e ast.Expr) ast.Expr {
	for {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || !p.IsConversion(call) {
			return ast.Unparen(e)
		}
		e = call.Args[0]
	}
}

// Var returns the variable that e names, or nil.
func (p *Package) Var(e ast.Expr) *types.Var {
	id, ok := ast.Unparen(e).(*ast.Ident)
	if !ok || id.Name == "_" {
		return nil
	}
	v, _ := p.Info.ObjectOf(id).(*types.Var)
	return v
}

// Root returns the variable that an access path such as &a.b[i] starts from, or nil.
func (p *Package) Root(e ast.Expr) *types.Var {
	switch e := p.Bare(e).(type) {
	case *ast.Ident:
		return p.Var(e)
	case *ast.SelectorExpr:
		if p.Info.Selections[e] == nil {
			return p.Root(e.Sel)
		}
		return p.Root(e.X)
	case *ast.IndexExpr:
		return p.Root(e.X)
	case *ast.StarExpr:
		return p.Root(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return p.Root(e.X)
		}
	}
	return nil
}

// Same reports whether two access paths are written alike and start from the same variable.
func (p *Package) Same(a, b ast.Expr) bool {
	root := p.Root(a)
	return root != nil && root == p.Root(b) && types.ExprString(p.Bare(a)) == types.ExprString(p.Bare(b))
}

// Mentions reports whether n reads or assigns v.
func (p *Package) Mentions(n ast.Node, v *types.Var) bool {
	for id := range All[*ast.Ident](n) {
		if v != nil && p.Info.Uses[id] == v {
			return true
		}
	}
	return false
}

// IsPlain reports whether e can be evaluated again without any effect.
func (p *Package) IsPlain(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !p.IsConversion(n) && p.Info.Types[n].Value == nil {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.FuncLit, *ast.CompositeLit:
			return false
		}
	}
	return true
}

// IsVisible reports whether the name of v means v at pos.
func (p *Package) IsVisible(v *types.Var, pos token.Pos) bool {
	_, found := p.Types.Scope().Innermost(pos).LookupParent(v.Name(), pos)
	return found == v
}

// ResultType returns the type of the ith value of e.
func (p *Package) ResultType(e ast.Expr, i int) types.Type {
	t := p.Info.TypeOf(e)
	if tuple, ok := t.(*types.Tuple); ok {
		return tuple.At(i).Type()
	}
	return t
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// ImplementsError reports whether a value of t can be used as an error.
func ImplementsError(t types.Type) bool {
	return types.Implements(t, types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
}

// IsBasic reports whether t is a basic type with one of the properties.
func IsBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// IsNilable reports whether a value of t can be nil.
func IsNilable(t types.Type) bool { return types.AssignableTo(types.Typ[types.UntypedNil], t) }
