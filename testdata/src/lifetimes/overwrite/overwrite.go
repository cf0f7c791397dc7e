// Package overwrite replaces or deletes a field or a map entry that owns a live handle.
// The mark is on the statement that loses the old handle.
package overwrite

import (
	"io/fs"

	"fixtures/lifetimes/overwrite/sink"
)

type Logger struct {
	name string
	out  *sink.Sink
}

func NewLogger(name string) (*Logger, error) {
	out, err := sink.Open(name)
	if err != nil {
		return nil, err
	}
	return &Logger{name: name, out: out}, nil
}

func (l *Logger) Close() error { return l.out.Close() }

// Wrong: the old sink stays open.
func (l *Logger) Reopen() error {
	out, err := sink.Open(l.name)
	if err != nil {
		return err
	}
	l.out = out // want leak
	return nil
}

// Right: the old sink is closed first.
func (l *Logger) ReopenClosed() error {
	out, err := sink.Open(l.name)
	if err != nil {
		return err
	}
	l.out.Close()
	l.out = out
	return nil
}

type Router struct{ sinks map[string]*sink.Sink }

func NewRouter() *Router { return &Router{sinks: map[string]*sink.Sink{}} }

func (r *Router) Close() {
	for _, s := range r.sinks {
		s.Close()
	}
}

// Wrong: the topic is known to have a sink, which is replaced.
func (r *Router) Redirect(topic, name string) error {
	if _, ok := r.sinks[topic]; !ok {
		return fs.ErrNotExist
	}
	s, err := sink.Open(name)
	if err != nil {
		return err
	}
	r.sinks[topic] = s // want leak
	return nil
}

// Right: the old sink is closed.
func (r *Router) RedirectClosed(topic, name string) error {
	old, ok := r.sinks[topic]
	if !ok {
		return fs.ErrNotExist
	}
	s, err := sink.Open(name)
	if err != nil {
		return err
	}
	r.sinks[topic] = s
	return old.Close()
}

// Right: the entry is known to be absent.
func (r *Router) Add(topic, name string) error {
	if _, ok := r.sinks[topic]; ok {
		return fs.ErrExist
	}
	s, err := sink.Open(name)
	if err != nil {
		return err
	}
	r.sinks[topic] = s
	return nil
}

// Wrong: the entry goes, and its sink stays open.
func (r *Router) Remove(topic string) {
	delete(r.sinks, topic) // want leak
}

// Right: it is closed first.
func (r *Router) RemoveClosed(topic string) {
	if s, ok := r.sinks[topic]; ok {
		s.Close()
	}
	delete(r.sinks, topic)
}
