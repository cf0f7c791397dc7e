package cuda

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

// A fatbinHeader starts a fatbin, and says how much follows it.
type fatbinHeader struct {
	Magic               uint32
	Version, HeaderSize uint16
	Size                uint64
}

// checkImage refuses an image that is empty or cut short. The driver is given no
// length, and would read past the end.
func checkImage(image []byte) error {
	whole := true
	switch {
	case len(image) == 0:
		return fmt.Errorf("%w: the image of the module is empty", ErrArgument)
	case bytes.HasPrefix(image, []byte(elf.ELFMAG)):
		var h elf.Header64
		_, err := binary.Decode(image, binary.LittleEndian, &h)
		whole = err == nil &&
			within(image, h.Shoff, uint64(h.Shnum)*uint64(h.Shentsize)) &&
			within(image, h.Phoff, uint64(h.Phnum)*uint64(h.Phentsize))
	case bytes.HasPrefix(image, []byte(api.FatbinMagic)):
		var h fatbinHeader
		_, err := binary.Decode(image, binary.LittleEndian, &h)
		whole = err == nil && within(image, uint64(h.HeaderSize), h.Size)
	}
	if !whole {
		return fmt.Errorf("cuda: the image of the module is cut short at %d bytes: %w", len(image), ErrInvalidImage)
	}
	return nil
}

func within(image []byte, offset, size uint64) bool {
	return offset <= uint64(len(image)) && size <= uint64(len(image))-offset
}
