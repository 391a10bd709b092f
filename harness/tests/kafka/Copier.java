// Copies the topic `in` to `out`. Its arguments are client properties, as NAME=VALUE.
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

void main(String[] arguments) throws Exception {
    Map<String, Object> properties = new HashMap<>(Map.of(
        "bootstrap.servers", System.getenv("KAFKA_BROKERS"), "group.id", "copiers",
        "enable.auto.commit", "false", "auto.offset.reset", "earliest"));
    for (String argument : arguments)
        properties.put(argument.split("=")[0], argument.split("=")[1]);
    boolean transacts = properties.containsKey("transactional.id");

    try (var consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
         var producer = new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer())) {
        if (transacts)
            producer.initTransactions();
        consumer.subscribe(List.of("in"));
        while (true) {
            for (var record : consumer.poll(Duration.ofSeconds(1))) {
                var next = Map.of(new TopicPartition(record.topic(), record.partition()),
                                  new OffsetAndMetadata(record.offset() + 1));
                if (transacts)
                    producer.beginTransaction();
                producer.send(new ProducerRecord<>("out", record.key(), record.value())).get();
                if (transacts) {
                    producer.sendOffsetsToTransaction(next, consumer.groupMetadata());
                    producer.commitTransaction();
                } else {
                    consumer.commitSync(next);
                }
            }
        }
    }
}
