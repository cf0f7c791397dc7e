package packtest

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/rules"
)

// majors gives the version in go.mod of each module that the packs name without one.
var majors = map[string]string{
	"github.com/apache/arrow-go":  "/v18",
	"github.com/jackc/pgx":        "/v5",
	"github.com/redis/go-redis":   "/v9",
	"go.mongodb.org/mongo-driver": "/v2",
	"k8s.io/klog":                 "/v2",
}

func withMajor(path string) string {
	for module, major := range majors {
		if rest, ok := strings.CutPrefix(path, module); ok {
			return module + major + rest
		}
	}
	return path
}

// earlier gives, for a path as the packs spell it, the paths of earlier versions that are in go.mod.
var earlier = map[string][]string{
	"github.com/apache/arrow-go/arrow":         {"github.com/apache/arrow/go/v17/arrow"},
	"github.com/apache/arrow-go/arrow/array":   {"github.com/apache/arrow/go/v17/arrow/array"},
	"github.com/apache/arrow-go/arrow/compute": {"github.com/apache/arrow/go/v17/arrow/compute"},
	"github.com/apache/arrow-go/arrow/ipc":     {"github.com/apache/arrow/go/v17/arrow/ipc"},
	"github.com/apache/arrow-go/arrow/memory":  {"github.com/apache/arrow/go/v17/arrow/memory"},
	"github.com/apache/arrow-go/arrow/scalar":  {"github.com/apache/arrow/go/v17/arrow/scalar"},
	"github.com/coder/websocket":               {"nhooyr.io/websocket"},
	"github.com/coder/websocket/wsjson":        {"nhooyr.io/websocket/wsjson"},
	"github.com/gomodule/redigo/redis":         {"github.com/garyburd/redigo/redis"},
	"github.com/jackc/pgx":                     {"github.com/jackc/pgx", "github.com/jackc/pgx/v4"},
	"github.com/jackc/pgx/pgconn":              {"github.com/jackc/pgconn"},
	"github.com/jackc/pgx/pgxpool":             {"github.com/jackc/pgx/v4/pgxpool"},
	"github.com/rabbitmq/amqp091-go":           {"github.com/streadway/amqp"},
	"github.com/redis/go-redis":                {"github.com/go-redis/redis", "github.com/go-redis/redis/v8"},
	"go.etcd.io/bbolt":                         {"github.com/boltdb/bolt"},
	"go.mongodb.org/mongo-driver/mongo":        {"go.mongodb.org/mongo-driver/mongo"},
}

func versionsOf(path string) []string { return append([]string{withMajor(path)}, earlier[path]...) }

func TestGoNames(t *testing.T) {
	t.Parallel()
	claims := slices.DeleteFunc(readClaims(t), func(c claim) bool { return c.pkg() == "" })
	all, system := map[string]bool{}, map[string]bool{}
	for _, c := range claims {
		all[c.pkg()] = true
		if c.pack == "syscall" {
			system[c.pkg()] = true
		}
	}
	functions := slices.Concat(goFunctions(t, "linux", all), goFunctions(t, "darwin", system), goFunctions(t, "windows", system))
	byPackage := map[string][]function{}
	for _, f := range functions {
		pkg := claim{name: f.name}.pkg()
		byPackage[pkg] = append(byPackage[pkg], f)
	}
	for _, c := range claims {
		checkClaim(t, c, byPackage[c.pkg()])
	}
	checkHandles(t, functions, func(handle, release types.Type) bool {
		return types.AssignableTo(handle, release) || types.AssignableTo(types.NewPointer(handle), release) ||
			types.Identical(handle, types.NewPointer(release))
	})
	checkUses(t, functions)
}

// checkUses requires that each method in a pair's "uses" belongs to one of its handles.
func checkUses(t *testing.T, functions []function) {
	t.Helper()
	handles := map[*rules.Pair][]types.Type{}
	for _, f := range functions {
		for _, op := range f.match.Ops {
			if op.Role == rules.Acquire {
				handles[op.Pair] = append(handles[op.Pair], typeOf(op.Value, f.sig))
			}
		}
	}
	for pair, list := range handles {
		for _, method := range pair.Uses {
			if !slices.ContainsFunc(list, func(handle types.Type) bool {
				obj, _, _ := types.LookupFieldOrMethod(handle, true, nil, method)
				return obj != nil
			}) {
				t.Errorf("no handle of %s has the method %s", pair.Name, method)
			}
		}
	}
}

// goFunctions returns all the functions and methods that the packages have on one system.
func goFunctions(t *testing.T, goos string, named map[string]bool) []function {
	t.Helper()
	var paths []string
	for path := range named {
		paths = append(paths, versionsOf(path)...)
	}
	u := load(t, goos, paths...)
	user := types.NewPackage("example.com/user", "user")
	user.SetImports(slices.Collect(maps.Values(u)))
	set := defaultSet(t, user)

	var functions []function
	for _, path := range slices.Sorted(maps.Keys(named)) {
		for _, version := range versionsOf(path) {
			if pkg := u[version]; pkg != nil {
				functions = append(functions, functionsOf(set, path, pkg)...)
			} else if earlier[path] != nil { // any other is for another system
				t.Errorf("%s is not in go.mod", version)
			}
		}
	}
	return functions
}

// functionsOf returns the functions and methods of pkg, named as if it were at path.
func functionsOf(set *rules.Set, path string, pkg *types.Package) []function {
	var functions []function
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			match := set.Lookup(rules.Callee{Func: obj, Sig: obj.Signature()})
			functions = append(functions, function{path + "." + name, obj.Signature(), match})
		case *types.TypeName:
			functions = append(functions, methods(set, "("+path+"."+name+").", obj.Type())...)
		}
	}
	return functions
}

func methods(set *rules.Set, prefix string, recv types.Type) []function {
	if !types.IsInterface(recv) {
		recv = types.NewPointer(recv)
	}
	var functions []function
	for sel := range types.NewMethodSet(recv).Methods() {
		fn := sel.Obj().(*types.Func)
		callee := rules.Callee{Func: fn, Sig: fn.Signature(), Outer: []types.Type{recv}}
		sig := types.NewSignatureType(types.NewParam(0, nil, "", recv), nil, nil, callee.Sig.Params(), callee.Sig.Results(), callee.Sig.Variadic())
		functions = append(functions, function{prefix + fn.Name(), sig, set.Lookup(callee)})
	}
	return functions
}
