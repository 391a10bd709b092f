// Copies the topic `in` to `out`, with franz-go.
package main

import (
	"context"
	"log"
	"os"

	"github.com/twmb/franz-go/pkg/kgo"
)

func main() {
	client, err := kgo.NewClient(kgo.SeedBrokers(os.Getenv("KAFKA_BROKERS")),
		kgo.ConsumerGroup("copiers"), kgo.ConsumeTopics("in"), kgo.DisableAutoCommit())
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	for {
		for _, record := range client.PollFetches(ctx).Records() {
			copied := &kgo.Record{Topic: "out", Key: record.Key, Value: record.Value}
			if err := client.ProduceSync(ctx, copied).FirstErr(); err != nil {
				log.Fatal(err)
			}
			if err := client.CommitRecords(ctx, record); err != nil {
				log.Fatal(err)
			}
		}
	}
}
