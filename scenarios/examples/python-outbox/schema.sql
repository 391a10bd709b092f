CREATE TABLE orders (id text PRIMARY KEY, email text NOT NULL);

CREATE TABLE outbox (
    order_id text PRIMARY KEY REFERENCES orders,
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    sent_at timestamptz
);
