// Mails each row that is inserted into the outbox. It exits on an error, to be started again.
import com.fasterxml.jackson.databind.ObjectMapper;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;

final ObjectMapper json = new ObjectMapper();

Properties settings() {
    var settings = new Properties();
    settings.put("name", "relay");
    settings.put("topic.prefix", "shop");
    settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
    settings.put("plugin.name", "pgoutput");
    settings.put("table.include.list", "public.outbox");
    settings.put("snapshot.mode", "no_data");
    settings.put("converter.schemas.enable", "false");
    settings.put("database.hostname", Database.HOST);
    settings.put("database.port", Database.PORT);
    settings.put("database.dbname", Database.NAME);
    settings.put("database.user", Database.USER);
    settings.put("database.password", Database.PASSWORD);
    settings.put("database.sslmode", Database.SSL_MODE);
    // Offsets in a file would outlive the reset between trials.
    settings.put("offset.storage", "io.debezium.storage.jdbc.offset.JdbcOffsetBackingStore");
    settings.put("offset.storage.jdbc.connection.url", Database.URL);
    settings.put("offset.storage.jdbc.connection.user", Database.USER);
    settings.put("offset.storage.jdbc.connection.password", Database.PASSWORD);
    return settings;
}

void send(String change) throws IOException {
    var row = json.readTree(change).get("after");
    var url = URI.create(System.getenv("MAILER_URL")).toURL();
    var mailer = (HttpURLConnection) url.openConnection();
    mailer.setReadTimeout(10_000);
    mailer.setDoOutput(true);
    mailer.setRequestProperty("Idempotency-Key", row.get("id").asText());
    json.writeValue(mailer.getOutputStream(), Map.of("order", row.get("order_id")));
    mailer.getInputStream().close(); // Throws on an error status.
}

void handle(
        List<ChangeEvent<String, String>> changes,
        DebeziumEngine.RecordCommitter<ChangeEvent<String, String>> committer)
        throws InterruptedException {
    for (var change : changes) {
        try {
            send(change.value());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        committer.markProcessed(change);
    }
    committer.markBatchFinished();
}

void main() {
    DebeziumEngine.create(Json.class).using(settings()).notifying(this::handle).build().run();
    System.exit(1);
}
