-- Wrong: takes every row that is due, even one whose predecessor is backing off.
SELECT id, message_id, aggregate, sequence, payload FROM outbox
WHERE published_at IS NULL AND parked_at IS NULL AND retry_at <= now() AND aggregate > $1
ORDER BY aggregate, sequence LIMIT $2
FOR UPDATE SKIP LOCKED
