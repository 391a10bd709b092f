-- The page at /metrics. All of it is read from the tables, so it survives restarts and is the same
-- from every replica. Pruning lowers the sums, so they are gauges.
WITH sent AS (
    SELECT min(created_at) FILTER (WHERE published_at IS NULL) AS oldest_pending,
           min(created_at) FILTER (WHERE outbox.sequence > coalesce(applied.sequence, 0))
               AS oldest_unapplied,
           count(*) FILTER (WHERE published_at IS NULL) AS pending,
           count(*) FILTER (WHERE published_at IS NULL AND parked_at IS NOT NULL) AS parked,
           sum(attempts) AS attempts
    FROM outbox
    LEFT JOIN inbox_sequences applied
           ON applied.handler = 'notify' AND applied.aggregate = outbox.aggregate
), received AS (
    SELECT sum(attempts) AS attempts, sum(attempts - 1) AS duplicates FROM inbox
), held AS (
    SELECT count(*) - count(parked_at) AS early, count(parked_at) AS parked FROM inbox_held
)
SELECT string_agg(format(E'# HELP %1$s %2$s\n# TYPE %1$s gauge\n%1$s %3$s\n',
                         'practice_' || name, help, coalesce(value, 0)), '')
FROM sent, received, held, LATERAL (VALUES
    ('oldest_pending_seconds', 'Age of the oldest message not yet published.',
     extract(epoch FROM clock_timestamp() - oldest_pending)),
    ('oldest_unapplied_seconds', 'Age of the oldest message not yet made a notification.',
     extract(epoch FROM clock_timestamp() - oldest_unapplied)),
    ('pending_messages', 'Messages not yet published.', pending),
    ('publish_attempts', 'Attempts to publish that a relay lived to record.', sent.attempts),
    ('delivery_attempts', 'Deliveries that a consumer recorded.', received.attempts),
    ('duplicate_deliveries', 'Deliveries that the inbox had seen before.', duplicates),
    ('early_messages', 'Delivered messages that wait for an earlier one.', early),
    ('parked_messages', 'Messages set aside by a relay or a consumer.', sent.parked + held.parked)
) AS metric (name, help, value)
