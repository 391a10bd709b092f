-- Wrong: reads on from the highest id sent. Ids are drawn in one order and commit in another.
SELECT id, message_id, aggregate, sequence, payload FROM outbox
WHERE id > (SELECT coalesce(max(id), 0) FROM outbox WHERE published_at IS NOT NULL)
  AND aggregate > $1
ORDER BY id LIMIT $2
FOR UPDATE
