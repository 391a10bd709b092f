CREATE TABLE orders (id text PRIMARY KEY);

CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    order_id text NOT NULL REFERENCES orders
);

CREATE PUBLICATION dbz_publication FOR TABLE outbox WITH (publish = 'insert');

-- The engine would create this at its first start.
CREATE TABLE debezium_offset_storage (
    id varchar(36) NOT NULL,
    offset_key varchar(1255),
    offset_val varchar(1255),
    record_insert_ts timestamp NOT NULL,
    record_insert_seq integer NOT NULL
);
