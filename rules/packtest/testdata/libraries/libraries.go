// Package libraries uses the real pgx and OpenTelemetry, whose bodies decide too.
package libraries

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.opentelemetry.io/otel/trace"
)

func Unscanned(ctx context.Context, pool *pgxpool.Pool) {
	pool.QueryRow(ctx, "delete from jobs") // want leak
}

func scanCount(row pgx.Row) (n int, err error) {
	err = row.Scan(&n)
	return n, err
}

func Scanned(ctx context.Context, tx pgx.Tx) (int, error) {
	return scanCount(tx.QueryRow(ctx, "select 1"))
}

func Values(ctx context.Context, conn *pgx.Conn) error {
	rows, err := conn.Query(ctx, "select 1")
	if err != nil {
		return err
	}
	for rows.Next() {
		if _, err := rows.Values(); err != nil {
			return err
		}
	}
	return rows.Err()
}

func Hijacked(ctx context.Context, pool *pgxpool.Pool) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer pooled.Release()
	conn := pooled.Hijack() // want leak
	return conn.Ping(ctx)
}

func HijackedLate(ctx context.Context, pool *pgxpool.Pool) (*pgx.Conn, error) {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	pooled.Release()
	return pooled.Hijack(), nil // want use-after-release
}

func Read(ctx context.Context, conn *pgconn.PgConn) error {
	if _, err := conn.Exec(ctx, "select 1").ReadAll(); err != nil {
		return err
	}
	return conn.ExecParams(ctx, "select 1", nil, nil, nil, nil).Read().Err
}

func Unread(ctx context.Context, conn *pgconn.PgConn) bool {
	results := conn.Exec(ctx, "select 1") // want leak
	return results.NextResult()
}

func Unsynced(ctx context.Context, conn *pgconn.PgConn) error {
	pipeline := conn.StartPipeline(ctx) // want leak
	if err := pipeline.Sync(); err != nil {
		return err
	}
	return pipeline.Close()
}

func SpanInContext(ctx, other context.Context, tracer trace.Tracer) context.Context {
	ctx, _ = tracer.Start(ctx, "inner")
	defer trace.SpanFromContext(ctx).End()
	_, span := tracer.Start(ctx, "outer")
	return trace.ContextWithSpan(other, span)
}

func SpanLost(ctx context.Context, tracer trace.Tracer, conn *pgx.Conn) error {
	ctx, _ = tracer.Start(ctx, "ping") // want leak
	return conn.Ping(ctx)
}
