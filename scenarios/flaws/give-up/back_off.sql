-- Wrong: after five attempts the message is closed as if it were done.
UPDATE outbox
SET attempts = attempts + 1,
    last_error = failure.reason,
    retry_at = now() + 2 ^ attempts * interval '1 second',
    published_at = CASE WHEN attempts + 1 >= 5 THEN now() END
FROM json_to_recordset($1) AS failure (id bigint, reason text)
WHERE outbox.id = failure.id
