package cudatest

import (
	"maps"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
)

// A capture collects work in the order that it is queued, which is one order that it may run in.
type capture struct {
	streams []*stream // the first began it
	nodes   []func()
	broken  bool
}

// A nodeSet has indices of a capture's nodes. It is never changed once it is made.
type nodeSet map[int]bool

func union(a, b nodeSet) nodeSet {
	both := nodeSet{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

func (c *capture) add(s *stream, run func()) {
	s.follows = union(s.follows, nodeSet{len(c.nodes): true})
	c.nodes = append(c.nodes, run)
}

// A graph is a graph or an executable one.
type graph struct {
	nodes   []func()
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
	s.follows = union(s.follows, e.follows)
}

func (c *call) endCapture() {
	origin := c.find(cuda.FamilyStream, c.args[0]).stream
	ended := origin.capture
	if ended == nil || ended.streams[0] != origin {
		c.misuse(cuda.ErrStreamCaptureUnmatched, "no capture began in this stream")
	}
	joined := len(origin.follows) == len(ended.nodes)
	for _, s := range ended.streams {
		s.capture, s.follows = nil, nil
	}
	ended.streams = nil
	switch {
	case c.failure != 0:
	case ended.broken:
		c.refuse(cuda.ErrStreamCaptureInvalidated)
	case !joined:
		c.refuse(cuda.ErrStreamCaptureUnjoined)
	default:
		id := newID()
		put(c, 1, id)
		c.add(cuda.FamilyGraph, id, origin.ctx).graph = &graph{nodes: ended.nodes}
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
			s.queue(op{run: node})
		}
		g.lastRun = s.end()
	},
}
