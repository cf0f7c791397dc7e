package cuda_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"flag"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/cuda/internal/realparts"
)

var update = flag.Bool("update", false, "rewrite testdata/kernels.ptx; use NVRTC 12.0, so that every CUDA 12 driver loads it")

func realCompiler(r *rig) *cuda.Compiler {
	r.Helper()
	c, err := cuda.LoadCompiler(realparts.NVRTC.Path())
	if errors.Is(err, cuda.ErrNoLibrary) {
		realparts.NVRTC.Missing(r, err.Error())
	}
	r.own(c, err)
	return c
}

func (r *rig) compile(c *cuda.Compiler, src cuda.Source) *cuda.Program {
	r.Helper()
	p, err := c.Compile(src)
	r.own(p, err)
	return p
}

func TestRealCompiler(t *testing.T) {
	r := simulated(t, machine())
	c := realCompiler(r)
	major, minor, err := c.Version()
	t.Logf("NVRTC %d.%d", major, minor)
	if major < 11 || err != nil {
		t.Errorf("version %d, %v", major, err)
	}
	portable := r.compile(c, cuda.Source{Name: "kernels.cu", Text: kernelSource})
	ptx, err := portable.Image()
	r.ok(err)
	checkTwins(t, ptx)
	if *update {
		r.ok(os.WriteFile("testdata/kernels.ptx", ptx, 0o666))
	}

	p := r.compile(c, cuda.Source{
		Name:    "scale.cu",
		Text:    "#include \"by.h\"\ntemplate <typename T> __global__ void scale(T *v) { int unused; *v *= BY + MORE; }",
		Arch:    "sm_90",
		Options: []string{"-DMORE=1"},
		Headers: map[string]string{"by.h": "#define BY 2", "other.h": "#error the headers are mixed up"},
		Names:   []string{"scale<float>"},
	})
	r.ok(c.Close())
	name, errName := p.LoweredName("scale<float>")
	cubin, errImage := p.Image()
	var header elf.Header64
	r.ok(errName, errImage, second(binary.Decode(cubin, binary.LittleEndian, &header)))
	if machine := elf.Machine(header.Machine); machine != elf.EM_CUDA || !bytes.Contains(cubin, []byte(".text."+name+"\x00")) {
		t.Errorf("the cubin is for %v, or has no code for %s", machine, name)
	}
	if !strings.Contains(p.Log(), "unused") {
		t.Errorf("the log has no warning: %q", p.Log())
	}
	r.fails("a name that was not asked for", second(p.LoweredName("scale<int>")), cuda.ErrNameExpression)
	r.ok(refused(r.ctx.LoadModule(cubin)))
	r.fails("most of a cubin", refused(r.ctx.LoadModule(cubin[:len(cubin)-1])), cuda.ErrInvalidImage)
}

// TestExampleWithRealCompiler loads a real cubin, though the simulator runs its twin.
func TestExampleWithRealCompiler(t *testing.T) {
	r := simulated(t, machine())
	r.compiler = realparts.NVRTC.Path()
	testExample(r)
}

func TestCompileErrors(t *testing.T) {
	check := func(r *rig, c *cuda.Compiler) {
		err := refused(c.Compile(cuda.Source{Name: "bad.cu", Text: "\n#error on purpose"}))
		failure, ok := errors.AsType[*cuda.CompileError](err)
		if !ok || !strings.Contains(failure.Log, "bad.cu(2)") || !errors.Is(err, cuda.ErrCompilation) ||
			!strings.Contains(err.Error(), "NVRTC_ERROR_COMPILATION") || !strings.Contains(err.Error(), "on purpose") {
			r.Errorf("an error in the source: %v", err)
		}
		r.fails("a bad option", refused(c.Compile(cuda.Source{Options: []string{"nonsense"}})), cuda.ErrCompilerOption)
		r.fails("NUL", refused(c.Compile(cuda.Source{Text: "\x00"})), cuda.ErrArgument)

		p := r.compile(c, cuda.Source{})
		r.ok(c.Close(), p.Close())
		r.fails("a closed Compiler", refused(c.Compile(cuda.Source{})), cuda.ErrClosed)
		r.fails("a closed Program", second(p.Image()), cuda.ErrClosed)
	}
	t.Run("simulator", func(t *testing.T) {
		r := &rig{T: t}
		c, err := cuda.LoadCompiler(cudatest.New(t, cudatest.Config{}).Path())
		r.own(c, err)
		check(r, c)
	})
	t.Run("real", func(t *testing.T) {
		r := &rig{T: t}
		check(r, realCompiler(r))
	})
}

func TestOptionsThatExit(t *testing.T) {
	needCompiler(t)
	inChild(t, func(r *rig) {
		c := realCompiler(r)
		compile := func(options ...string) error {
			return refused(c.Compile(cuda.Source{Text: "__global__ void k() {}", Arch: "sm_90", Options: options}))
		}
		for _, options := range [][]string{
			{"-Xptxas=--version"}, {"-Xptxas", "-h"}, {"--ptxas-options=-v --help"}, {"-DA", "--ptxas-options -V"},
		} {
			r.fails(strings.Join(options, " "), compile(options...), cuda.ErrArgument)
		}
		r.ok(compile("-Xptxas=-v", "-DMINUS=-V"))
	})
}

func TestEmbeddedPTX(t *testing.T) { checkTwins(t, kernelPTX) }

var (
	ptxEntry = regexp.MustCompile(`\.entry (\w+)\(([^)]*)\)`)
	ptxParam = regexp.MustCompile(`\.[busf](\d+) [^,\[]*?_param_\d+(?:\[(\d+)\])?`)
)

// checkTwins compares the sizes of the kernels' parameters with those of their twins.
// That covers the layout of an IndexArray by value.
func checkTwins(t *testing.T, ptx []byte) {
	t.Helper()
	entries := ptxEntry.FindAllStringSubmatch(string(ptx), -1)
	if len(entries) != len(twins) {
		t.Errorf("the PTX has %d kernels, want %d", len(entries), len(twins))
	}
	for _, entry := range entries {
		var got, want []int
		for _, param := range ptxParam.FindAllStringSubmatch(entry[2], -1) {
			bits, _ := strconv.Atoi(param[1])
			count, _ := strconv.Atoi(param[2])
			got = append(got, bits/8*max(count, 1))
		}
		for _, param := range slices.Collect(reflect.TypeOf(twins[entry[1]]).Ins())[1:] {
			if param.Kind() == reflect.Slice {
				param = reflect.TypeFor[uint64]()
			}
			want = append(want, int(param.Size()))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the parameters of %s have sizes %v, and those of its twin %v", entry[1], got, want)
		}
	}
}
