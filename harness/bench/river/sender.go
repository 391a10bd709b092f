// Drains a River queue into WEBHOOK_URL, one POST for each job.
// With a file as its argument, it only fills the queue with the file's lines.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type event struct {
	Title   string `json:"title"`
	PlanID  string `json:"plan_id"`
	Student string `json:"student"`
	Teacher string `json:"teacher"`
}

func (event) Kind() string { return "event" }

type webhook struct {
	river.WorkerDefaults[event]
	url       string
	transport *http.Transport
}

func (w *webhook) Work(ctx context.Context, job *river.Job[event]) error {
	body := bytes.NewReader(must(json.Marshal(job.Args)))
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, w.url, body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", strconv.FormatInt(job.ID, 10))
	answer := must(w.transport.RoundTrip(request))
	if answer.StatusCode >= 300 {
		log.Fatalf("the webhook answered %s", answer.Status)
	}
	return answer.Body.Close()
}

// A retry would hide a mistake in the set-up behind a slow figure.
func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func setting(name string) int { return must(strconv.Atoi(os.Getenv(name))) }

func fill(ctx context.Context, driver *riverpgxv5.Driver, file string) {
	must(must(rivermigrate.New(driver, nil)).Migrate(ctx, rivermigrate.DirectionUp, nil))
	var jobs []river.InsertManyParams
	for line := range bytes.Lines(must(os.ReadFile(file))) {
		var args event
		must(0, json.Unmarshal(line, &args))
		jobs = append(jobs, river.InsertManyParams{Args: args})
	}
	must(must(river.NewClient(driver, &river.Config{})).InsertManyFast(ctx, jobs))
}

func drain(ctx context.Context, driver *riverpgxv5.Driver) {
	connections := setting("CONNECTIONS")
	workers := river.NewWorkers()
	river.AddWorker(workers, &webhook{url: os.Getenv("WEBHOOK_URL"), transport: &http.Transport{
		MaxConnsPerHost: connections, MaxIdleConnsPerHost: connections, DisableCompression: true,
	}})
	client := must(river.NewClient(driver, &river.Config{
		// As in River's own benchmark: the default cool-down of 100 ms caps the throughput.
		FetchCooldown:     2 * time.Millisecond,
		FetchPollInterval: 20 * time.Millisecond,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: setting("WORKERS")}},
		Workers:           workers,
	}))
	fmt.Println("ready")
	must(0, client.Start(ctx))
	<-client.Stopped()
}

func main() {
	ctx := context.Background()
	driver := riverpgxv5.New(must(pgxpool.New(ctx, os.Getenv("DATABASE_URL"))))
	if len(os.Args) > 1 {
		fill(ctx, driver, os.Args[1])
	} else {
		drain(ctx, driver)
	}
}
