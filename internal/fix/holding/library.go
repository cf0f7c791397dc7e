package holding

import (
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// A function that the lists in this file do not name may keep what it is given.

// confinedPackages start no goroutine with an argument and put none in a global. What
// they are given stays in their results.
var confinedPackages = strings.Fields(`archive/* bufio bytes cmp compress/* context crypto/md5 crypto/sha* crypto/subtle
	database/sql debug/* encoding/* errors fmt go/format go/parser hash hash/* html/template image image/* io io/fs io/ioutil
	iter maps mime/* os path path/filepath regexp slices sort strconv strings text/* unicode/*`)

// keepers are the functions of those packages that keep an argument after all.
var keepers = strings.Fields(`context.AfterFunc database/sql.OpenDB maps.Copy maps.Insert os.NewFile os.StartProcess
	(?bufio.Scanner).Buffer (?bufio.Scanner).Split (?database/sql.Conn).Raw`)

// keepingNames are the same for all those packages.
var keepingNames = strings.Fields(`AddParseTree Funcs Init Register* Reset*`)

// confinedFunctions are like those of confinedPackages.
var confinedFunctions = strings.Fields(`net/http.NewRequest* net/http.ReadRe* net/http.ServeContent net/http.MaxBytesReader
	(?net/http.Client).Do (?net/http.Client).Post (?net/http.Request).WithContext (net/http.ResponseWriter).Write
	(net/http.Header).* (net.Conn).* (net.Addr).* (?net.Dialer).DialContext os/exec.CommandContext
	(?net/http.Server).Shutdown

	C.GoString C.GoStringN C.GoBytes C.atof C.atoi C.atol C.fopen C.fputs C.fread C.fwrite C.getenv C.memchr C.memcmp
	C.memcpy C.memmove C.memset C.perror C.puts C.remove C.rename C.setenv C.strcmp C.strcpy C.strdup C.strlen
	C.strncmp C.strncpy C.unsetenv

	C.cudaMemcpy C.cudaMemset C.cuMemcpy?to? C.cuMemsetD8 C.cuMemsetD16 C.cuMemsetD32 C.hipMemcpy C.hipMemset`)

// senders may still be reading the body of a request when they return.
var senders = strings.Fields(`(?net/http.Client).Do (?net/http.Client).Post net/http.Post (*).RoundTrip`)

// copiers return nothing that refers to their arguments.
var copiers = strings.Fields(`C.GoString C.GoStringN C.GoBytes C.CString C.CBytes C.strdup bytes.Clone strings.Clone fmt.Sprint*`)

// decoders leave nothing in their out-parameters that refers to their input.
var decoders = strings.Fields(`C.memcpy C.memmove C.cudaMemcpy C.hipMemcpy encoding/binary.Read encoding/json.Unmarshal fmt.Sscan*`)

// idlers neither wait for anything nor tell it to stop.
var idlers = strings.Fields(`C.GoString C.GoStringN C.GoBytes C.CString C.CBytes C.malloc C.calloc C.free runtime.KeepAlive
	bytes.* errors.* fmt.Append* fmt.Errorf fmt.Print* fmt.Sprint* fmt.Sscan* strconv.* strings.*
	append cap copy len make max min new Add Sizeof Slice SliceData String StringData`)

// snapshots are the interfaces of the standard library whose values outlive what they describe.
var snapshots = []string{"io/fs.FileInfo", "io/fs.DirEntry", "net.Addr", "database/sql.Result", "image.Image"}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

func isStandard(p *syntax.Package, c syntax.Callee) bool {
	return c.Func != nil && !c.C && (c.Func.Pkg() == nil || p.Standard(c.Func.Pkg()))
}

// isConfined reports whether a library function is done with its operands when it returns, but for what its results hold.
func isConfined(p *syntax.Package, c syntax.Callee) bool {
	switch {
	case c.C:
		return matches(confinedFunctions, c.Full)
	case !isStandard(p, c):
		return false
	case c.Func.Pkg() == nil, matches(confinedFunctions, c.Full):
		return true
	}
	return matches(confinedPackages, c.Func.Pkg().Path()) && !matches(keepers, c.Full) && !matches(keepingNames, c.Name)
}

// IsIdle reports whether a callee only computes, so that no other code can notice whether it has run.
func IsIdle(p *syntax.Package, c syntax.Callee) bool {
	return (c.Builtin || c.C || isStandard(p, c)) && matches(idlers, c.Full)
}

// activeMembers mark a type whose values go on working with what they were made from.
var activeMembers = []string{"Close", "Done", "Next", "Read", "Recv", "Release", "Scan", "Send", "Wait", "Write", "Body"}

// isActive reports whether a value of type t surely needs what it was made from.
func isActive(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	case *types.Signature, *types.Chan:
		return true
	}
	return slices.ContainsFunc(activeMembers, func(name string) bool {
		member, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return member != nil
	})
}

// isRawBytes reports whether t is a view of a database driver's buffer.
func isRawBytes(t types.Type) bool { return declaredName(t) == "database/sql.RawBytes" }

// declaredName returns the path and the name of a declared type, or "".
func declaredName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// A reach says what the values of a type can refer to.
type reach uint8

const (
	nothing  reach = iota
	data           // memory with numbers and text in it
	anything       // also an object that works with a handle
)

func reachOf(t types.Type, seen map[types.Type]bool) reach {
	if seen[t] || syntax.IsError(t) || slices.Contains(snapshots, declaredName(t)) {
		return nothing
	}
	if seen[t] = true; isRawBytes(t) {
		return anything
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		switch {
		case u.Kind() == types.UnsafePointer, u.Kind() == types.Uintptr:
			return anything
		case u.Info()&types.IsString != 0:
			return data
		}
		return nothing
	case *types.Array:
		return reachOf(u.Elem(), seen)
	case *types.Slice:
		return max(data, reachOf(u.Elem(), seen))
	case *types.Pointer:
		return max(data, reachOf(u.Elem(), seen))
	case *types.Map:
		return max(data, reachOf(u.Key(), seen), reachOf(u.Elem(), seen))
	case *types.Struct:
		most := nothing
		for field := range u.Fields() {
			if most = max(most, reachOf(field.Type(), seen)); most == anything {
				break
			}
		}
		return most
	}
	return anything
}
