package packtest

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/rules"
)

// A library is a set of headers that can be included together.
type library struct {
	packs   string
	headers string
	// prefix matches the library's own functions, all of whose releases the packs must know.
	prefix string
	// noRelease matches those that only sound like a release, or that are left out on purpose.
	noRelease string
}

var libraries = []library{
	{packs: "libc syscall", headers: "stdlib.h stdio.h string.h wchar.h malloc.h unistd.h dirent.h dlfcn.h netdb.h ifaddrs.h regex.h iconv.h pthread.h syslog.h " +
		"mqueue.h semaphore.h sys/mman.h"},
	{
		packs: "cuda cublas cudnn cufft curand nccl",
		headers: `cuda.h cuda_runtime_api.h nvrtc.h cudaGL.h cudaEGL.h vdpau/vdpau.h cudaVDPAU.h cudaProfiler.h
			cuda_gl_interop.h cuda_egl_interop.h cuda_vdpau_interop.h cuda_profiler_api.h
			cublas_v2.h cublasLt.h cublasXt.h cudnn.h cufft.h cufftXt.h curand.h nccl.h`,
		prefix: "cu|nvrtc|nccl", noRelease: "GraphReleaseUserObject|FreeNodeGetParams",
	},
	{packs: "hip", headers: "hip/hip_runtime_api.h hip/hiprtc.h", prefix: "hip", noRelease: "GraphicsUnmapResources|UnbindTexture"},
	{packs: "opencl", headers: "CL/cl.h CL/cl_gl.h", prefix: "cl", noRelease: "^clEnqueue|Compiler$|Callback$"},
	{packs: "levelzero", headers: "level_zero/ze_api.h", prefix: "ze", noRelease: "zeCommandListClose|VirtualMemUnmap"},
	{packs: "ur", headers: "stdbool.h ur_api.h", prefix: "ur", noRelease: "Exp$|Unmap$"},
}

var (
	prototype   = regexp.MustCompile(`(?m)^/\* .*? \*/ [^(]*?(\w+) \(`)
	releaseLike = regexp.MustCompile(`Destroy|Free|Release|Unload|Unregister|Deregister|Unmap|Unbind|Close|Disconnect`)
)

func TestCNames(t *testing.T) {
	t.Parallel()
	flags := []string{"-w", "-I" + fromScript(t, "PAIRLINT_TEST_HEADERS"), "-D_GNU_SOURCE", "-D__HIP_PLATFORM_AMD__", "-DCL_TARGET_OPENCL_VERSION=300"}
	imports := importer{universe: load(t, "linux", "runtime/cgo", "syscall")}
	byPack := map[string][]claim{}
	for _, c := range readClaims(t) {
		if c.isC() {
			byPack[c.pack] = append(byPack[c.pack], c)
		}
	}
	for _, lib := range libraries {
		var claims []claim
		for pack := range strings.FieldsSeq(lib.packs) {
			claims = append(claims, byPack[pack]...)
			delete(byPack, pack)
		}
		t.Run(strings.Fields(lib.packs)[0], func(t *testing.T) { lib.check(t, claims, flags, imports) })
	}
	for pack := range byPack {
		t.Errorf("no headers are listed for the pack %s", pack)
	}
}

func (lib library) check(t *testing.T, claims []claim, flags []string, imports importer) {
	set := defaultSet(t, types.NewPackage("example.com/user", "user"))
	declared := lib.declared(t, flags)
	var names []string
	for _, c := range claims {
		if !strings.ContainsAny(c.name, "*{") {
			names = append(names, strings.TrimPrefix(c.name, "C.")) // it may be a macro
		}
		for _, name := range declared {
			if c.pattern.MatchString("C." + name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)

	pkg := lib.runCgo(t, names, flags, imports)
	var functions []function
	for _, name := range names {
		sig := cSignature(t, pkg, name)
		functions = append(functions, function{"C." + name, sig, set.Lookup(rules.Callee{C: name, Sig: sig})})
	}
	for _, c := range claims {
		checkClaim(t, c, functions)
	}
	checkHandles(t, functions, func(handle, release types.Type) bool {
		_, pointer := handle.Underlying().(*types.Pointer)
		return types.Identical(handle.Underlying(), release.Underlying()) ||
			lib.prefix == "" && pointer && types.Identical(release, types.Typ[types.UnsafePointer])
	})

	if lib.prefix == "" {
		return
	}
	own, excused := regexp.MustCompile("^("+lib.prefix+")"), regexp.MustCompile(lib.noRelease)
	for _, name := range declared {
		if own.MatchString(name) && releaseLike.MatchString(name) && !excused.MatchString(name) && set.PairsReleasedBy("C."+name) == nil {
			t.Errorf("%s sounds like a release, and is in no pair", name)
		}
	}
}

func (lib library) includes() string {
	return "#include <" + strings.Join(strings.Fields(lib.headers), ">\n#include <") + ">\n"
}

// declared returns the names of the functions in the headers.
func (lib library) declared(t *testing.T, flags []string) []string {
	t.Helper()
	listing := filepath.Join(t.TempDir(), "prototypes")
	gcc := exec.Command("gcc", slices.Concat(flags, []string{"-fsyntax-only", "-aux-info", listing, "-xc", "-"})...)
	gcc.Stdin = strings.NewReader(lib.includes())
	output(t, gcc)
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, m := range prototype.FindAllStringSubmatch(string(text), -1) {
		names = append(names, m[1])
	}
	return names
}

// runCgo returns the declarations that cgo makes for a call of each name.
func (lib library) runCgo(t *testing.T, names, flags []string, imports importer) *types.Package {
	t.Helper()
	dir := t.TempDir()
	text := fmt.Sprintf("package p\n\n/*\n%s*/\nimport \"C\"\n\nfunc _() {\nC.%s()\n}\n", lib.includes(), strings.Join(names, "()\nC."))
	if err := os.WriteFile(filepath.Join(dir, "calls.go"), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	cgo := exec.Command("go", slices.Concat([]string{"tool", "cgo", "-objdir", dir, "--"}, flags, []string{"calls.go"})...)
	cgo.Dir, cgo.Env = dir, append(os.Environ(), "GOFLAGS=")
	output(t, cgo)
	return typeCheck(t, "p", dir, []string{"_cgo_gotypes.go"}, imports)
}

// cSignature returns the signature of a C function as [rules.Callee] wants it.
func cSignature(t *testing.T, pkg *types.Package, name string) *types.Signature {
	t.Helper()
	if name == "malloc" {
		name = "_CMalloc"
	}
	fn, ok := pkg.Scope().Lookup("_Cfunc_" + name).(*types.Func)
	if !ok {
		t.Fatalf("C.%s is not a function", name)
	}
	sig := fn.Signature()
	if sig.Results().Len() == 1 && strings.HasSuffix(sig.Results().At(0).Type().String(), "_Ctype_void") {
		return types.NewSignatureType(nil, nil, nil, sig.Params(), nil, false)
	}
	return sig
}
