//go:build libraries

package packtest

// These imports keep the libraries in go.mod. The tests read their source and do not compile it.
import (
	_ "github.com/apache/arrow-go/v18/arrow/compute"
	_ "github.com/apache/arrow-go/v18/arrow/flight"
	_ "github.com/apache/arrow-go/v18/parquet/pqarrow"
	_ "github.com/apache/arrow/go/v17/arrow/compute"
	_ "github.com/apache/arrow/go/v17/arrow/ipc"
	_ "github.com/golang/glog"
	_ "github.com/jackc/pgx"
	_ "github.com/jackc/pgx/v4/pgxpool"
	_ "github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jmoiron/sqlx"
	_ "github.com/prometheus/client_golang/prometheus"
	_ "github.com/sirupsen/logrus"
	_ "github.com/stretchr/testify/require"
	_ "go.opentelemetry.io/otel/trace"
	_ "go.uber.org/zap"
	_ "gocv.io/x/gocv"
	_ "golang.org/x/sync/semaphore"
	_ "golang.org/x/sys/unix"
	_ "google.golang.org/grpc"
	_ "gorgonia.org/cu"
	_ "k8s.io/klog/v2"
)
