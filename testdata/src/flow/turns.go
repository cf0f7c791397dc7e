package flow

import (
	"context"
	"io"

	"fixtures/pool"
)

// Right: a short loop is followed turn by turn.
func FreedOnTheLastTurn(p []byte) {
	b := pool.NewBuffer(8)
	for i := 0; i < 3; i++ {
		b.Fill(p)
		if i == 2 {
			b.Free()
		}
	}
}

func FreedOnATurnThatNeverComes(p []byte) {
	b := pool.NewBuffer(8) // want leak
	for i := range 3 {
		b.Fill(p)
		if i == 3 {
			b.Free()
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// Right: whoever reads calls the literal.
func CancelledByItsReader() error {
	ctx, cancel := context.WithCancel(context.Background()) // undecided
	if _, err := io.ReadAll(readerFunc(func([]byte) (int, error) {
		cancel()
		return 0, io.EOF
	})); err != nil {
		return err
	}
	return ctx.Err()
}
