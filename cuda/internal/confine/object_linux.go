//go:build amd64 || arm64

package confine

import (
	"debug/elf"
	"fmt"
	"iter"
	"slices"
	"syscall"
	"unsafe"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/native"
)

// An object is a shared library as the loader has mapped it. It is read in memory, since
// its file may have been replaced by then.
type object struct {
	bias    uintptr // what the loader has added to the addresses in the file
	dynamic map[elf.DynTag]uintptr
	// The loader has made the pages from relroStart up to relroEnd read-only.
	relroStart, relroEnd uintptr
}

// objectAt returns the library that has an address.
func objectAt(addr uintptr) (*object, error) {
	var info dlInfo
	if libc().dladdr(addr, &info) == 0 {
		return nil, fmt.Errorf("no loaded library has the address %#x", addr)
	}
	header := api.At[elf.Header64](info.base)
	segments := unsafe.Slice(api.At[elf.Prog64](info.base+uintptr(header.Phoff)), header.Phnum)
	first := slices.IndexFunc(segments, func(s elf.Prog64) bool { return elf.ProgType(s.Type) == elf.PT_LOAD })
	o := &object{bias: info.base - pageOf(uintptr(segments[first].Vaddr)), dynamic: map[elf.DynTag]uintptr{}}
	for _, segment := range segments {
		start, size := o.bias+uintptr(segment.Vaddr), uintptr(segment.Memsz)
		switch elf.ProgType(segment.Type) {
		case elf.PT_GNU_RELRO:
			o.relroStart, o.relroEnd = pageOf(start), pageOf(start+size)
		case elf.PT_DYNAMIC:
			for _, entry := range array[elf.Dyn64](start, size) {
				if elf.DynTag(entry.Tag) == elf.DT_NULL {
					break
				}
				o.dynamic[elf.DynTag(entry.Tag)] = uintptr(entry.Val)
			}
		}
	}
	return o, nil
}

// relocationTables has the tag of each table of relocations, and that of its size.
var relocationTables = map[elf.DynTag]elf.DynTag{
	elf.DT_JMPREL: elf.DT_PLTRELSZ,
	elf.DT_RELA:   elf.DT_RELASZ, //nolint:misspell // It is ELF's name.
}

// imports yields each symbol that the library takes from another, with the address of a
// word in which it keeps that symbol's.
func (o *object) imports() iter.Seq2[string, uintptr] {
	return func(yield func(string, uintptr) bool) {
		symbols, names := o.table(elf.DT_SYMTAB), o.table(elf.DT_STRTAB)
		for table, size := range relocationTables {
			for _, relocation := range array[elf.Rela64](o.table(table), o.dynamic[size]) {
				index := uintptr(elf.R_SYM64(relocation.Info))
				symbol := api.At[elf.Sym64](symbols + index*elf.Sym64Size)
				if index == 0 || elf.SectionIndex(symbol.Shndx) != elf.SHN_UNDEF {
					continue
				}
				if !yield(native.GoString(names+uintptr(symbol.Name)), o.bias+uintptr(relocation.Off)) {
					return
				}
			}
		}
	}
}

// table returns the address in an entry of the dynamic section. glibc has added the bias
// to it if the section is writable, and musl never has.
func (o *object) table(tag elf.DynTag) uintptr {
	addr := o.dynamic[tag]
	if addr < o.bias {
		return o.bias + addr
	}
	return addr
}

func (o *object) protected(addr uintptr) bool { return o.relroStart <= addr && addr < o.relroEnd }

func pageOf(addr uintptr) uintptr { return addr &^ uintptr(syscall.Getpagesize()-1) }

// array returns the elements in size bytes at addr.
func array[T any](addr, size uintptr) []T {
	var element T
	return unsafe.Slice(api.At[T](addr), size/unsafe.Sizeof(element))
}
