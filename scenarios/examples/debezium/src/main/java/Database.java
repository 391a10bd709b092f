/** Where PostgreSQL is, from libpq's usual variables. */
final class Database {
    static final String HOST = System.getenv("PGHOST");
    static final String PORT = System.getenv("PGPORT");
    static final String NAME = System.getenv("PGDATABASE");
    static final String USER = System.getenv("PGUSER");
    static final String PASSWORD = System.getenv("PGPASSWORD");
    static final String URL = "jdbc:postgresql://" + HOST + ":" + PORT + "/" + NAME;
}
