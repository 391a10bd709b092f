-- Wrong: old rows go, sent or not.
DELETE FROM outbox WHERE id IN (
    SELECT id FROM outbox WHERE created_at < now() - make_interval(secs => $1) LIMIT $2)
