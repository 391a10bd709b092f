/** Where PostgreSQL is, from libpq's usual variables. */
final class Database {
    static final String HOST = System.getenv("PGHOST");
    static final String PORT = System.getenv("PGPORT");
    static final String NAME = System.getenv("PGDATABASE");
    static final String USER = System.getenv("PGUSER");
    static final String PASSWORD = System.getenv("PGPASSWORD");
    // The driver ignores this one, and tries TLS.
    static final String SSL_MODE = System.getenv().getOrDefault("PGSSLMODE", "prefer");
    static final String URL =
            "jdbc:postgresql://" + HOST + ":" + PORT + "/" + NAME + "?sslmode=" + SSL_MODE;
}
