-- Claims up to $2 messages of the aggregates that sort after $1.
--
-- Whoever locks an aggregate's first pending message owns the aggregate until the transaction
-- ends. If that message is locked, backing off or parked, the aggregate is skipped whole: nothing
-- overtakes it, and however much waits behind it, skipping it costs one index probe.
WITH RECURSIVE head (aggregate, sequence) AS (
    (SELECT aggregate, sequence FROM outbox
     WHERE published_at IS NULL AND aggregate > $1
     ORDER BY aggregate, sequence LIMIT 1)
    UNION ALL
    SELECT next.* FROM head, LATERAL (
        SELECT aggregate, sequence FROM outbox
        WHERE published_at IS NULL AND aggregate > head.aggregate
        ORDER BY aggregate, sequence LIMIT 1) next
)
SELECT message.*
FROM head,
LATERAL (
    SELECT aggregate, sequence FROM outbox
    WHERE published_at IS NULL AND aggregate = head.aggregate AND sequence = head.sequence
      AND retry_at <= now() AND parked_at IS NULL
    FOR UPDATE SKIP LOCKED) owned,
LATERAL (
    -- Few from each, so that a batch has many aggregates to publish side by side.
    SELECT id, message_id, aggregate, sequence, payload FROM outbox
    WHERE published_at IS NULL AND aggregate = owned.aggregate AND sequence >= owned.sequence
    ORDER BY sequence LIMIT 16) message
LIMIT $2
