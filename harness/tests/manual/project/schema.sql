CREATE TABLE orders (id text PRIMARY KEY);
CREATE TABLE outbox (id text PRIMARY KEY, sent_at timestamptz);
CREATE TABLE refunds (id text PRIMARY KEY, paid_at timestamptz);
CREATE TABLE plans (id serial, published boolean);
CREATE TABLE keys (caller text, key text, fingerprint text, answer jsonb, PRIMARY KEY (caller, key));
