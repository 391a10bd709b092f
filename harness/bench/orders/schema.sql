CREATE TABLE orders (id text PRIMARY KEY);

CREATE TABLE outbox (
    id text PRIMARY KEY REFERENCES orders,
    leased_until timestamptz NOT NULL DEFAULT '-infinity',
    sent boolean NOT NULL DEFAULT false
);
