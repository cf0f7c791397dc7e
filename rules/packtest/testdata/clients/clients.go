// Package clients has, for each pack of a client or a tracer, a wrong function and the right ones beside it.
package clients

import (
	"context"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	coder "github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/fsnotify/fsnotify"
	"github.com/go-redis/redis/v8"
	"github.com/gofrs/flock"
	redigo "github.com/gomodule/redigo/redis"
	gorilla "github.com/gorilla/websocket"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/opentracing/opentracing-go"
	"github.com/pkg/sftp"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/spf13/afero"
	"go.etcd.io/bbolt"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.opencensus.io/trace"
	"golang.org/x/crypto/ssh"
	"gorm.io/gorm"
)

func OpenCensusWrong(ctx context.Context) error {
	ctx, _ = trace.StartSpan(ctx, "work") // want leak
	return ctx.Err()
}

func OpenCensusRight(ctx context.Context) error {
	ctx, _ = trace.StartSpan(ctx, "work")
	defer trace.FromContext(ctx).End()
	return ctx.Err()
}

func OpenTracingWrong(ctx context.Context) error {
	span, ctx := opentracing.StartSpanFromContext(ctx, "work") // want leak
	span.SetTag("kind", "batch")
	return ctx.Err()
}

func OpenTracingRight(ctx context.Context, tracer opentracing.Tracer) error {
	span := tracer.StartSpan("work").SetTag("kind", "batch")
	defer span.Finish()
	return ctx.Err()
}

func RedigoWrong(pool *redigo.Pool) (string, error) {
	conn := pool.Get() // want leak
	return redigo.String(conn.Do("GET", "key"))
}

func RedigoRight(pool *redigo.Pool) (string, error) {
	conn := pool.Get()
	if err := conn.Err(); err != nil {
		return "", err
	}
	defer conn.Close()
	return redigo.String(conn.Do("GET", "key"))
}

func GoRedisWrong(ctx context.Context, client *redis.Client) (*redis.Message, error) {
	sub := client.Subscribe(ctx, "news") // want leak
	return sub.ReceiveMessage(ctx)
}

func GoRedisRight(ctx context.Context, client *redis.Client) (*redis.Message, error) {
	sub := client.Subscribe(ctx, "news")
	defer sub.Close()
	return sub.ReceiveMessage(ctx)
}

func GoRedisForGood(ctx context.Context, client *redis.Client) <-chan *redis.Message {
	return client.Subscribe(ctx, "news").Channel()
}

func GorillaWrong(upgrader *gorilla.Upgrader, w http.ResponseWriter, r *http.Request) error {
	conn, err := upgrader.Upgrade(w, r, nil) // want leak
	if err != nil {
		return err
	}
	return conn.WriteJSON("hello")
}

func GorillaRight(url string) error {
	conn, _, err := gorilla.DefaultDialer.Dial(url, nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.WriteJSON("hello")
}

func CoderWrong(w http.ResponseWriter, r *http.Request) error {
	conn, err := coder.Accept(w, r, nil) // want leak
	if err != nil {
		return err
	}
	return wsjson.Write(r.Context(), conn, "hello")
}

func CoderRight(ctx context.Context, url string) error {
	conn, _, err := coder.Dial(ctx, url, nil)
	if err != nil {
		return err
	}
	if err := wsjson.Write(ctx, conn, "hello"); err != nil {
		return err
	}
	return conn.Close(coder.StatusNormalClosure, "")
}

func SSHWrong(addr string, config *ssh.ClientConfig) ([]byte, error) {
	client, err := ssh.Dial("tcp", addr, config) // want leak
	if err != nil {
		return nil, err
	}
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Output("uptime")
}

func SSHRight(addr string, config *ssh.ClientConfig) ([]byte, error) {
	client, err := ssh.Dial("tcp", addr, config)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	if err := session.Setenv("LANG", "C"); err != nil {
		return nil, err
	}
	return session.Output("uptime")
}

func SFTPWrong(client *sftp.Client) ([]byte, error) {
	f, err := client.Open("log") // want leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

func SFTPRight(conn *ssh.Client) ([]byte, error) {
	client, err := sftp.NewClient(conn)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	f, err := client.Open("log")
	if err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

func GormWrong(db *gorm.DB) (bool, error) {
	rows, err := db.Table("jobs").Rows() // want leak
	if err != nil {
		return false, err
	}
	return rows.Next(), nil
}

func GormRight(db *gorm.DB) (bool, error) {
	rows, err := db.Table("jobs").Rows()
	if err != nil {
		return false, err
	}
	defer rows.Close()
	return rows.Next(), nil
}

func MongoWrong(ctx context.Context, jobs *mongo.Collection) (bool, error) {
	cursor, err := jobs.Find(ctx, nil) // want leak
	if err != nil {
		return false, err
	}
	return cursor.Next(ctx), nil
}

func MongoRight(ctx context.Context, jobs *mongo.Collection) (n int, err error) {
	cursor, err := jobs.Find(ctx, nil)
	if err != nil {
		return 0, err
	}
	for cursor.Next(ctx) {
		n++
	}
	return n, cursor.Err()
}

func BoltWrong(db *bbolt.DB) error {
	tx, err := db.Begin(true) // want leak
	if err != nil {
		return err
	}
	if err := tx.DeleteBucket([]byte("jobs")); err != nil {
		return err
	}
	return tx.Commit()
}

func BoltRight(db *bbolt.DB) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := tx.DeleteBucket([]byte("jobs")); err != nil {
		return err
	}
	return tx.Commit()
}

func AMQPWrong(url string) error {
	conn, err := amqp.Dial(url) // want leak
	if err != nil {
		return err
	}
	if _, err := conn.Channel(); err != nil {
		return err
	}
	return conn.Close()
}

func AMQPRight(url string) error {
	conn, err := amqp.Dial(url)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Channel()
	return err
}

func AMQPForGood(conn *amqp.Connection) (<-chan amqp.Delivery, error) {
	ch, err := conn.Channel()
	if err != nil {
		return nil, err
	}
	return ch.Consume("jobs", "", true, false, false, false, nil)
}

func FsnotifyWrong(dir string) error {
	watcher, err := fsnotify.NewWatcher() // want leak
	if err != nil {
		return err
	}
	if err := watcher.Add(dir); err != nil {
		return err
	}
	<-watcher.Events
	return watcher.Close()
}

func FsnotifyRight(dir string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(dir); err != nil {
		return err
	}
	<-watcher.Events
	return nil
}

func KlauspostWrong(out io.Writer, data []byte) error {
	w := gzip.NewWriter(out) // want leak
	_, err := w.Write(data)
	return err
}

func KlauspostRight(out io.Writer, data []byte) error {
	w := gzip.NewWriter(out)
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

func KlauspostWithoutStream(data []byte) ([]byte, error) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(data, nil), nil
}

func AferoWrong(fs afero.Fs) ([]byte, error) {
	f, err := fs.Open("log") // want leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(f)
}

func AferoRight(fs afero.Fs) ([]byte, error) {
	f, err := fs.Open("log")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(f)
}

func FlockWrong(ctx context.Context, lock *flock.Flock) error {
	if err := lock.Lock(); err != nil { // want leak
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return lock.Unlock()
}

func FlockRight(ctx context.Context, lock *flock.Flock) error {
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Unlock()
	return ctx.Err()
}

func S3Wrong(ctx context.Context, client *s3.Client, in *s3.GetObjectInput) ([]byte, error) {
	object, err := client.GetObject(ctx, in) // want leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(object.Body)
}

func S3Right(ctx context.Context, client *s3.Client, in *s3.GetObjectInput) ([]byte, error) {
	object, err := client.GetObject(ctx, in)
	if err != nil {
		return nil, err
	}
	defer object.Body.Close()
	return io.ReadAll(object.Body)
}
