import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;

/** POST /orders stores an order, and in the same transaction the mail that it owes. */
public final class Api {
    private static void save(String id) throws SQLException {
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

    public static void main(String[] arguments) throws IOException {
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
}
