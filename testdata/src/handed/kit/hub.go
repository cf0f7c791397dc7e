package kit

import (
	"errors"
	"os"
)

// A HubConfig gives a [Hub] its file.
type HubConfig struct {
	Notify func()
	File   *os.File
	Limits [14]int
	Scale  int
}

// A Hub closes the file that it was given.
type Hub struct {
	notify func()
	file   *os.File
	limits [14]int
	key    []byte
}

func newKey(size int) ([]byte, error) {
	if size > 32 {
		return nil, errors.New("long key")
	}
	return make([]byte, 32), nil
}

// NewHub is a large function with an error return that cannot happen. It never returns two nils.
func NewHub(c HubConfig) (*Hub, error) {
	if c.File == nil {
		return nil, errors.New("no file")
	}
	key, err := newKey(0)
	if err != nil {
		return nil, err
	}
	h := &Hub{notify: c.Notify, file: c.File, key: key}
	if c.Limits[0] != 0 {
		h.limits[0] = c.Limits[0] * c.Scale
	}
	if c.Limits[1] != 0 {
		h.limits[1] = c.Limits[1] * c.Scale
	}
	if c.Limits[2] != 0 {
		h.limits[2] = c.Limits[2] * c.Scale
	}
	if c.Limits[3] != 0 {
		h.limits[3] = c.Limits[3] * c.Scale
	}
	if c.Limits[4] != 0 {
		h.limits[4] = c.Limits[4] * c.Scale
	}
	if c.Limits[5] != 0 {
		h.limits[5] = c.Limits[5] * c.Scale
	}
	if c.Limits[6] != 0 {
		h.limits[6] = c.Limits[6] * c.Scale
	}
	if c.Limits[7] != 0 {
		h.limits[7] = c.Limits[7] * c.Scale
	}
	if c.Limits[8] != 0 {
		h.limits[8] = c.Limits[8] * c.Scale
	}
	if c.Limits[9] != 0 {
		h.limits[9] = c.Limits[9] * c.Scale
	}
	if c.Limits[10] != 0 {
		h.limits[10] = c.Limits[10] * c.Scale
	}
	if c.Limits[11] != 0 {
		h.limits[11] = c.Limits[11] * c.Scale
	}
	if c.Limits[12] != 0 {
		h.limits[12] = c.Limits[12] * c.Scale
	}
	if c.Limits[13] != 0 {
		h.limits[13] = c.Limits[13] * c.Scale
	}
	return h, nil
}

// Close closes the file.
func (h *Hub) Close() error { return h.file.Close() }
