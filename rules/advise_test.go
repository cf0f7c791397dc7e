package rules

import (
	"go/types"
	"testing"
)

func TestReleaseFor(t *testing.T) {
	s := mustSet(t, `
		[[pair]]
		name = "ref"
		acquire = "C.git_branch_create"
		release = [{ func = "C.git_try_free", ok = "result == 0" }, "C.git_reference_free", "C.git_branch_delete"]`,
		types.NewPackage("a.org/p", "p"))
	for _, c := range []struct{ pair, acquire, want string }{
		{"cuda.memory", "C.cudaMalloc", "C.cudaFree"},
		{"cuda.memory", "C.cuMemAlloc_v2", "C.cuMemFree"},
		{"cuda.memory", "C.cuExternalMemoryGetMappedBuffer", "C.cuMemFree"},
		{"cuda.memory", "gorgonia.org/cu.MemAlloc", "gorgonia.org/cu.MemFree"},
		{"libc.memory", "C.realloc", "C.free"},
		{"syscall.mapping", "golang.org/x/sys/unix.Mremap", "golang.org/x/sys/unix.Munmap"},
		{"pgx.rows", "(*github.com/jackc/pgx/v5.Conn).Query", "(github.com/jackc/pgx.Rows).Close"},
		{"context.cancel", "context.WithCancel", ""},
		{"ref", "C.git_branch_create", "C.git_reference_free"},
	} {
		if got := s.Pair(c.pair).ReleaseFor(c.acquire); got != c.want {
			t.Errorf("the release for %s is %q, want %q", c.acquire, got, c.want)
		}
	}
}
