package cudatest

import (
	"slices"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
)

// A capture collects work as nodes, in the order that it is queued.
type capture struct {
	streams []*stream // the first began it
	nodes   []node
	broken  bool
}

type node struct {
	op
	follows []int // indices of nodes, ascending
}

func (c *capture) add(s *stream, o op) {
	c.nodes = append(c.nodes, node{o, s.follows})
	s.follows = []int{len(c.nodes) - 1}
}

// order returns the last nodes, after all that they follow. Of two branches the one that
// was queued later comes first, so that a missing wait shows.
func (c *capture) order(last []int) (ops []op) {
	seen := make([]bool, len(c.nodes))
	var visit func(indices []int)
	visit = func(indices []int) {
		for _, i := range slices.Backward(indices) {
			if !seen[i] {
				seen[i] = true
				visit(c.nodes[i].follows)
				ops = append(ops, c.nodes[i].op)
			}
		}
	}
	visit(last)
	return ops
}

// A graph is a graph or an executable one.
type graph struct {
	nodes   []op
	lastRun mark
}

func (c *call) waitInCapture(s *stream, e *event) {
	switch {
	case e.capture == nil:
		s.capture.broken = true
		c.misuse(cuda.ErrStreamCaptureIsolation, "a capture waits for work outside it")
	case e.capture.streams == nil:
		c.misuse(cuda.ErrCapturedEvent, "the event's capture has ended")
	case s.capture == nil:
		s.capture = e.capture
		s.capture.streams = append(s.capture.streams, s)
	case s.capture != e.capture:
		s.capture.broken, e.capture.broken = true, true
		c.misuse(cuda.ErrStreamCaptureMerge, "one capture waits for another")
	}
	both := slices.Concat(s.follows, e.follows)
	slices.Sort(both)
	s.follows = slices.Compact(both)
}

func (c *call) endCapture() {
	origin := c.find(cuda.FamilyStream, c.args[0]).stream
	ended := origin.capture
	if ended == nil || ended.streams[0] != origin {
		c.misuse(cuda.ErrStreamCaptureUnmatched, "no capture began in this stream")
	}
	joined := ended.order(origin.follows)
	for _, s := range ended.streams {
		s.capture, s.follows = nil, nil
	}
	ended.streams = nil
	switch {
	case c.failure != 0:
	case ended.broken:
		c.refuse(cuda.ErrStreamCaptureInvalidated)
	case len(joined) < len(ended.nodes):
		c.refuse(cuda.ErrStreamCaptureUnjoined)
	default:
		id := newID()
		put(c, 1, id)
		c.add(cuda.FamilyGraph, id, origin.ctx).graph = &graph{nodes: joined}
	}
}

var graphHandlers = handlers{
	api.StreamBeginCapture: func(c *call) {
		// The other modes forbid calls elsewhere, which is not simulated.
		c.require(c.args[0] != 0 && c.int(1) == api.CaptureRelaxed)
		s := c.liveStream(0)
		s.capture = &capture{streams: []*stream{s}}
	},
	api.StreamEndCapture: (*call).endCapture,
	api.GraphInstantiate: func(c *call) {
		g := c.find(cuda.FamilyGraph, c.args[1]).graph
		c.require(c.args[2] == 0)
		c.create(cuda.FamilyGraphExec).graph = &graph{nodes: g.nodes}
	},
	api.GraphLaunch: func(c *call) {
		g, s := c.find(cuda.FamilyGraphExec, c.args[0]).graph, c.liveStream(1)
		s.queue(op{after: g.lastRun})
		for _, node := range g.nodes {
			s.queue(node)
		}
		g.lastRun = s.end()
	},
}
