// POST /orders stores an order, and in the same transaction the mail that it owes.
import module java.sql;
import module jdk.httpserver;
import com.fasterxml.jackson.databind.ObjectMapper;

void save(String id) throws SQLException {
    try (var db = DriverManager.getConnection(Database.URL, Database.USER, Database.PASSWORD);
            var order = db.prepareStatement("INSERT INTO orders VALUES (?) ON CONFLICT DO NOTHING");
            var mail = db.prepareStatement("INSERT INTO outbox (order_id) VALUES (?)")) {
        db.setAutoCommit(false);
        order.setString(1, id);
        if (order.executeUpdate() > 0) {
            mail.setString(1, id);
            mail.executeUpdate();
        }
        db.commit();
    }
}

void main() throws IOException {
    var json = new ObjectMapper();
    int port = Integer.parseInt(System.getenv("PORT"));
    var server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    server.createContext("/orders", exchange -> {
        try {
            save(json.readTree(exchange.getRequestBody()).get("id").asText());
            exchange.sendResponseHeaders(201, -1);
        } catch (SQLException error) {
            error.printStackTrace();
            exchange.sendResponseHeaders(503, -1);
        }
        exchange.close();
    });
    server.start();
}
