// Orders and their mails on River. The argument is the role: migrate, api or worker.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type mail struct {
	Order string `json:"order"`
}

func (mail) Kind() string { return "mail" }

type mailer struct{ river.WorkerDefaults[mail] }

func (mailer) Work(ctx context.Context, job *river.Job[mail]) error {
	body := bytes.NewReader(job.EncodedArgs)
	request := must(http.NewRequestWithContext(ctx, "POST", os.Getenv("MAILER_URL"), body))
	request.Header.Set("Idempotency-Key", fmt.Sprint(job.ID))
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the mailer answered %s", answer.Status)
	}
	return nil
}

func work(ctx context.Context, pool *pgxpool.Pool) error {
	workers := river.NewWorkers()
	river.AddWorker(workers, &mailer{})
	client := must(river.NewClient(riverpgxv5.New(pool), &river.Config{
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 10}},
		Workers: workers,
	}))
	if err := client.Start(ctx); err != nil {
		return err
	}
	stopping, release := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer release()
	<-stopping.Done()
	return client.Stop(ctx)
}

// POST /orders stores an order, and in the same transaction the job that mails it.
func serve(ctx context.Context, pool *pgxpool.Pool) error {
	client := must(river.NewClient(riverpgxv5.New(pool), &river.Config{}))
	save := func(id string) error {
		return pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
			order, err := tx.Exec(ctx, "INSERT INTO orders VALUES ($1) ON CONFLICT DO NOTHING", id)
			if err == nil && order.RowsAffected() > 0 {
				_, err = client.InsertTx(ctx, tx, mail{id}, nil)
			}
			return err
		})
	}
	http.HandleFunc("POST /orders", func(answer http.ResponseWriter, request *http.Request) {
		var order struct{ ID string }
		if err := json.NewDecoder(request.Body).Decode(&order); err != nil {
			http.Error(answer, err.Error(), http.StatusBadRequest)
		} else if err := save(order.ID); err != nil {
			http.Error(answer, err.Error(), http.StatusServiceUnavailable)
		} else {
			answer.WriteHeader(http.StatusCreated)
		}
	})
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), nil)
}

func migrate(ctx context.Context, pool *pgxpool.Pool) error {
	migrator := must(rivermigrate.New(riverpgxv5.New(pool), nil))
	_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

var roles = map[string]func(context.Context, *pgxpool.Pool) error{
	"migrate": migrate, "api": serve, "worker": work,
}

func main() {
	if len(os.Args) != 2 || roles[os.Args[1]] == nil {
		log.Fatal("usage: orders migrate|api|worker")
	}
	ctx := context.Background()
	pool := must(pgxpool.New(ctx, os.Getenv("DATABASE_URL")))
	if err := roles[os.Args[1]](ctx, pool); err != nil {
		log.Fatal(err)
	}
}
