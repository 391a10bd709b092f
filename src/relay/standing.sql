-- For each of the outbox rows $1, in that order: is it still owed, and may it go now?
-- A row is not owed once it is published or behind a parked message, since `admin requeue` puts
-- those into the log again. It may go unless its aggregate's first pending message backs off.
SELECT message.pending AND head.parked_at IS NULL AS owed, head.retry_at <= now() AS due
FROM unnest(string_to_array($1, ',')::bigint[]) WITH ORDINALITY AS change (id, place)
LEFT JOIN LATERAL (
    SELECT aggregate, published_at IS NULL AS pending FROM outbox
    WHERE id = change.id LIMIT 1) message ON true
LEFT JOIN LATERAL (
    SELECT parked_at, retry_at FROM outbox
    WHERE published_at IS NULL AND aggregate = message.aggregate
    ORDER BY sequence LIMIT 1) head ON true
ORDER BY place
