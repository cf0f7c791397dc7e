package cuda

import (
	"sync"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// A Graph owns work that [Context.Capture] recorded, and keeps the memory and modules
// of that work alive. It is safe for concurrent use.
type Graph struct {
	ref *handle.Ref[*resource]
	mu  *sync.Mutex // The driver lets one thread at a time use a graph.
}

// A GraphExec owns a graph that is ready to launch. It keeps the memory and modules
// of its work alive, and does not need the Graph. It is safe for concurrent use.
type GraphExec struct {
	ref *handle.Ref[*resource]
	mu  *sync.Mutex
}

// Instantiate returns an executable copy of g, which the caller owns.
//
//pairlint:acquire
func (g *Graph) Instantiate() (*GraphExec, error) {
	graph := loan{orZero(g).ref, "Graph"}
	ref, err := graph.buildBeside(func(exec *resource, s *handle.Scope) error {
		return graph.use(func(r *resource) (err error) {
			if exec.needs, err = r.ctx.keepAll(s, r.needs); err != nil {
				return err
			}
			g.mu.Lock()
			defer g.mu.Unlock()
			return exec.create(s, api.GraphInstantiate, api.GraphExecDestroy, native.Raw(r.raw), native.Int(0))
		})
	})
	if err != nil {
		return nil, err
	}
	return &GraphExec{ref, new(sync.Mutex)}, nil
}

// Close releases the graph, and lets go of what its work uses.
//
//pairlint:release repeat
func (g *Graph) Close() error { return orZero(g).ref.Close() }

// LaunchGraph queues a run of g, after any earlier run of it on any stream. It
// borrows g, and the work keeps it alive.
func (s *Stream) LaunchGraph(g *GraphExec) error {
	exec := loan{orZero(g).ref, "GraphExec"}
	return s.useLive("LaunchGraph", func(q *queue) error {
		return exec.use(func(r *resource) error {
			return q.submit([]loan{exec}, func() error {
				g.mu.Lock()
				defer g.mu.Unlock()
				return q.ctx.call(api.GraphLaunch, native.Raw(r.raw), native.Raw(q.raw))
			})
		})
	})
}

// Close releases the executable graph, once no queued work uses it. It does not wait for that.
//
//pairlint:release repeat
func (g *GraphExec) Close() error { return orZero(g).ref.Close() }
