// Package subscription uses values that register with a parent, which keeps them until they are closed.
package subscription

import (
	"context"
	"fmt"
	"io"

	"fixtures/inferred/subscription/bus"
)

// Wrong: a cancelled wait stays subscribed.
func Next(ctx context.Context, b *bus.Bus) (string, error) {
	s := b.Subscribe() // want leak
	select {
	case msg := <-s.C:
		s.Close()
		return msg, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// Right: both exits unsubscribe.
func NextClosed(ctx context.Context, b *bus.Bus) (string, error) {
	s := b.Subscribe()
	defer s.Close()
	select {
	case msg := <-s.C:
		return msg, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

type Server struct{ Events *bus.Bus }

// Wrong: each client that hangs up leaves a subscription behind.
func (srv *Server) Stream(w io.Writer) error {
	s := srv.Events.Subscribe() // want leak
	for {
		if _, err := fmt.Fprintln(w, <-s.C); err != nil {
			return err
		}
	}
}

// Right: it unsubscribes.
func (srv *Server) StreamClosed(w io.Writer) error {
	s := srv.Events.Subscribe()
	defer s.Close()
	for {
		if _, err := fmt.Fprintln(w, <-s.C); err != nil {
			return err
		}
	}
}

// Right: the bus is local, and is collected together with its subscriber.
func Echo(msg string) string {
	b := bus.New()
	s := b.Subscribe()
	b.Publish(msg)
	return <-s.C
}
