// Package lategoroutine: a polling goroutine outlives the call, and the caller destroys what it polls.
package lategoroutine

/*
#include <stdlib.h>
typedef struct { int ticks; } mailbox;
static mailbox *mailbox_new(void) { return calloc(1, sizeof(mailbox)); }
static int mailbox_poll(mailbox *m, int ms) { return ++m->ticks > 1000 ? m->ticks : 0; }
static void mailbox_destroy(mailbox *m) { free(m); }
*/
import "C"

import "context"

func awaitAnswer(ctx context.Context, box *C.mailbox) (int, error) {
	answer := make(chan int, 1)
	quit := make(chan struct{})
	go func() {
		defer close(answer)
		for {
			select {
			case <-quit:
				return
			default:
				if v := C.mailbox_poll(box, 20); v != 0 { // beyond use-after-release
					answer <- int(v)
					return
				}
			}
		}
	}()
	defer close(quit)

	select {
	case v := <-answer:
		return v, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func Ask(ctx context.Context) (int, error) {
	box := C.mailbox_new()
	defer C.mailbox_destroy(box)
	return awaitAnswer(ctx, box)
}

func collectAnswer(ctx context.Context, box *C.mailbox) (int, error) {
	answer := make(chan int, 1)
	quit := make(chan struct{})
	go func() {
		defer close(answer)
		for {
			select {
			case <-quit:
				return
			default:
				if v := C.mailbox_poll(box, 20); v != 0 {
					answer <- int(v)
					return
				}
			}
		}
	}()
	defer func() {
		close(quit)
		for range answer {
		}
	}()

	select {
	case v := <-answer:
		return v, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func Request(ctx context.Context) (int, error) {
	box := C.mailbox_new()
	defer C.mailbox_destroy(box)
	return collectAnswer(ctx, box)
}
