// Package semaphore takes slots of a limiter that is built on a channel.
package semaphore

import (
	"context"
	"errors"
	"os"

	"fixtures/inferred/semaphore/limit"
)

// Wrong: a failed read keeps the slot.
func Load(ctx context.Context, l *limit.Limiter, name string) ([]byte, error) {
	if err := l.Acquire(ctx); err != nil { // want leak
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	l.Release()
	return data, nil
}

// Right: the release is deferred.
func LoadReleased(ctx context.Context, l *limit.Limiter, name string) ([]byte, error) {
	if err := l.Acquire(ctx); err != nil {
		return nil, err
	}
	defer l.Release()
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Wrong: the slot is never given back.
func Touch(l *limit.Limiter, name string) error {
	if !l.TryAcquire() { // want leak
		return errors.New("busy")
	}
	return os.WriteFile(name, nil, 0o644)
}

// Right: it is.
func TouchReleased(l *limit.Limiter, name string) error {
	if !l.TryAcquire() {
		return errors.New("busy")
	}
	defer l.Release()
	return os.WriteFile(name, nil, 0o644)
}

// Wrong: an empty name takes a slot and starts no goroutine.
func RemoveAll(ctx context.Context, l *limit.Limiter, names []string) error {
	for _, name := range names {
		if err := l.Acquire(ctx); err != nil { // want leak
			return err
		}
		if name == "" {
			continue
		}
		go func() {
			defer l.Release()
			os.Remove(name)
		}()
	}
	return nil
}

// Right: every slot has its goroutine.
func RemoveNamed(ctx context.Context, l *limit.Limiter, names []string) error {
	for _, name := range names {
		if name == "" {
			continue
		}
		if err := l.Acquire(ctx); err != nil {
			return err
		}
		go func() {
			defer l.Release()
			os.Remove(name)
		}()
	}
	return nil
}
