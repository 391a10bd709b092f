-- For each of the outbox rows $1, written by the transactions $2: is it still owed, and may it go?
--
-- A row is not owed once it is published, deleted or behind a parked message, since `admin requeue`
-- puts those into the log again. It may go unless its aggregate's first pending message backs off.
-- A commit reaches the log before other queries see it, so a missing row may be one yet to appear.
SELECT NOT pg_visible_in_snapshot(change.writer, pg_current_snapshot())
           OR message.pending AND head.parked_at IS NULL AS owed,
       head.retry_at <= now() AS due
FROM unnest(string_to_array($1, ',')::bigint[], string_to_array($2, ',')::xid8[])
     WITH ORDINALITY AS change (id, writer, place)
LEFT JOIN LATERAL (
    SELECT aggregate, published_at IS NULL AS pending FROM outbox
    WHERE id = change.id LIMIT 1) message ON true
LEFT JOIN LATERAL (
    SELECT parked_at, retry_at FROM outbox
    WHERE published_at IS NULL AND aggregate = message.aggregate
    ORDER BY sequence LIMIT 1) head ON true
ORDER BY place
