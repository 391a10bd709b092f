-- Version 1 of the schema. A released version is never edited: add the next to migrate.c.

CREATE TABLE teachers (
    id         text PRIMARY KEY,
    token_hash bytea NOT NULL UNIQUE
);

CREATE TABLE catalog_revisions (
    revision     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    exercises    jsonb NOT NULL, -- An array of exercise ids.
    withdrawn_at timestamptz
);

CREATE FUNCTION catalog_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'plans pin catalog revision %: publish a new one instead', OLD.revision;
END $$;

CREATE TRIGGER immutable BEFORE UPDATE OF exercises ON catalog_revisions
    FOR EACH ROW EXECUTE FUNCTION catalog_refuse_edit();

CREATE TABLE plans (
    id         uuid PRIMARY KEY,
    teacher    text NOT NULL REFERENCES teachers,
    student    text NOT NULL,
    title      text NOT NULL,
    -- Deferred, so that the catalog gets to refuse an unknown revision in its own words.
    revision   bigint NOT NULL REFERENCES catalog_revisions DEFERRABLE INITIALLY DEFERRED,
    exercises  jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE idempotency_keys (
    teacher     text NOT NULL,
    key         text NOT NULL,
    fingerprint text NOT NULL,
    receipt     text NOT NULL, -- Not jsonb: a retry gets the very same bytes.
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (teacher, key)
);

-- The sending side.

CREATE TABLE outbox_sequences (
    aggregate text PRIMARY KEY,
    sequence  bigint NOT NULL
);

-- Change capture reads the first six columns by position.
CREATE TABLE outbox (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    message_id   uuid NOT NULL DEFAULT gen_random_uuid(),
    aggregate    text COLLATE "C" NOT NULL CHECK (octet_length(aggregate) BETWEEN 1 AND 255),
    sequence     bigint NOT NULL,
    payload      json NOT NULL,
    writer       xid8 NOT NULL DEFAULT pg_current_xact_id(),
    created_at   timestamptz NOT NULL DEFAULT now(),
    attempts     integer NOT NULL DEFAULT 0,
    published_at timestamptz,
    retry_at     timestamptz NOT NULL DEFAULT '-infinity',
    parked_at    timestamptz,
    last_error   text
);

-- The relay searches only this index, so published rows do not slow it down.
CREATE UNIQUE INDEX outbox_pending ON outbox (aggregate, sequence) WHERE published_at IS NULL;

-- The counter's row stays locked until the commit, so an aggregate's numbers have no gaps and
-- commit in order. A PostgreSQL sequence would give neither.
CREATE FUNCTION outbox_next_sequence(of_aggregate text) RETURNS bigint LANGUAGE sql AS $$
    INSERT INTO outbox_sequences VALUES (of_aggregate, 1)
    ON CONFLICT (aggregate) DO UPDATE SET sequence = outbox_sequences.sequence + 1
    RETURNING sequence
$$;

CREATE FUNCTION outbox_append(aggregate text, payload json) RETURNS void LANGUAGE sql AS $$
    INSERT INTO outbox (aggregate, sequence, payload)
    VALUES (aggregate, outbox_next_sequence(aggregate), payload)
$$;

CREATE FUNCTION outbox_notify() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NOTIFY outbox;
    RETURN NULL;
END $$;

CREATE TRIGGER wake_relays AFTER INSERT ON outbox EXECUTE FUNCTION outbox_notify();

-- The receiving side. It reads nothing above, so it can live in a database of its own.

CREATE TABLE inbox (
    handler     text NOT NULL,
    message_id  text NOT NULL,
    attempts    integer NOT NULL DEFAULT 1,
    received_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (handler, message_id)
);

-- The last sequence number that each handler has applied.
CREATE TABLE inbox_sequences (
    handler   text NOT NULL,
    aggregate text NOT NULL,
    sequence  bigint NOT NULL,
    PRIMARY KEY (handler, aggregate)
);

-- Acknowledged but not applied: a message that came before its turn, or one that is parked.
CREATE TABLE inbox_held (
    handler    text NOT NULL,
    message_id text NOT NULL,
    aggregate  text, -- This and `sequence` are null if the message could not be read.
    sequence   bigint,
    payload    text NOT NULL,
    parked_at  timestamptz,
    last_error text,
    PRIMARY KEY (handler, message_id)
);

CREATE INDEX inbox_held_next ON inbox_held (handler, aggregate, sequence);

-- The effects. Neither table is unique by plan: a repeated effect would show.

CREATE TABLE notifications (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    plan_id uuid NOT NULL,
    student text NOT NULL,
    title   text NOT NULL
);

CREATE TABLE activity (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    plan_id uuid NOT NULL,
    teacher text NOT NULL
);
