CREATE TABLE outbox (id text PRIMARY KEY, amount int NOT NULL);
CREATE TABLE inbox (id text PRIMARY KEY);
CREATE TABLE ledger (seq serial PRIMARY KEY, payment text NOT NULL, amount int NOT NULL);
