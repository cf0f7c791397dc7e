// Package winding does something ahead of a release that an exit or a panic would leave out. No fix here is safe.
package winding

/*
#include <stdlib.h>
typedef struct doc { struct doc *parent; } doc;
static doc *doc_new(void) { return calloc(1, sizeof(doc)); }
static void doc_free(doc *d) { free(d); }
static void doc_start(doc *d) {}
static void doc_join(doc *d) {}
static void doc_adopt(doc *d, doc *parent) { d->parent = parent; }
static void doc_orphan(doc *parent) {}
*/
import "C"

import (
	"context"
	"database/sql"
	"net"
)

func WorkerIsJoinedFirst(step func() error) error {
	d := C.doc_new()
	C.doc_start(d)
	if err := step(); err != nil {
		return err
	}
	C.doc_join(d)
	C.doc_free(d)
	return nil
}

func ParentPointsToIt(parent *C.doc, step func() error) error {
	d := C.doc_new()
	C.doc_adopt(d, parent)
	if err := step(); err != nil {
		return err
	}
	C.doc_orphan(parent)
	C.doc_free(d)
	return nil
}

func HandlersAreToldFirst(stop chan struct{}, step func() error) error {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	close(stop)
	l.Close()
	return nil
}

func TransactionInPlainSQL(ctx context.Context, db *sql.DB) error {
	c, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	c.ExecContext(ctx, "BEGIN")
	if _, err := c.ExecContext(ctx, "delete from jobs"); err != nil {
		return err
	}
	c.ExecContext(ctx, "COMMIT")
	c.Close()
	return nil
}
