-- Records failed attempts. The wait doubles from one second up to a minute. Only a refusal parks a
-- message, never a number of attempts: an outage can outlast any number.
UPDATE outbox
SET attempts = attempts + 1,
    last_error = failure.reason,
    retry_at = statement_timestamp() + least(2 ^ least(attempts, 6), 60) * interval '1 second',
    parked_at = CASE WHEN failure.refused THEN statement_timestamp() END
FROM json_to_recordset($1) AS failure (id bigint, refused boolean, reason text)
WHERE outbox.id = failure.id
