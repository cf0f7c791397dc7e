// Package rawdescriptor wraps a descriptor that came from a raw system call, so only the wrapper's Close shows what it is.
// One caller closes the wrapper when set-up fails, and its sibling does not.
package rawdescriptor

import (
	"encoding/binary"
	"fmt"

	"fixtures/inferred/rawdescriptor/kern"
)

// A Gauge is a counter in the kernel.
type Gauge struct{ desc *kern.Desc }

func makeGauge() (*Gauge, error) {
	desc, err := kern.Counter()
	if err != nil {
		return nil, err
	}
	return &Gauge{desc: desc}, nil
}

func (g *Gauge) preset(v uint64) error {
	_, err := g.desc.Write(binary.NativeEndian.AppendUint64(nil, v))
	return err
}

// Close removes the counter from the kernel.
func (g *Gauge) Close() error { return g.desc.Close() }

// Right.
func NewGauge(start uint64) (*Gauge, error) {
	g, err := makeGauge()
	if err != nil {
		return nil, err
	}
	if err := g.preset(start); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// A Panel owns its gauges.
type Panel struct{ gauges map[string]*Gauge }

func (p *Panel) Close() {
	for _, g := range p.gauges {
		g.Close()
	}
}

// Wrong: a gauge that cannot be preset is neither closed nor in the panel.
func (p *Panel) Gauge(name string, start uint64) (*Gauge, error) {
	if g := p.gauges[name]; g != nil {
		return g, nil
	}
	g, err := makeGauge() // want leak
	if err != nil {
		return nil, err
	}
	if err := g.preset(start); err != nil {
		return nil, fmt.Errorf("gauge %s: %w", name, err)
	}
	p.gauges[name] = g
	return g, nil
}

// Right.
func (p *Panel) Ensure(name string, start uint64) (*Gauge, error) {
	if g := p.gauges[name]; g != nil {
		return g, nil
	}
	g, err := makeGauge()
	if err != nil {
		return nil, err
	}
	if err := g.preset(start); err != nil {
		g.Close()
		return nil, fmt.Errorf("gauge %s: %w", name, err)
	}
	p.gauges[name] = g
	return g, nil
}
