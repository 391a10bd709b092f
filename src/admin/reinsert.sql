-- Makes message $1 and all that is pending in its aggregate due now; with '', all that is pending.
-- The rows are inserted anew, in order and with their message ids, because an insert is what both
-- kinds of relay notice.
WITH removed AS (
    DELETE FROM outbox
    WHERE message_id::text = $1
       OR published_at IS NULL
          AND ($1 = '' OR aggregate IN (SELECT aggregate FROM outbox WHERE message_id::text = $1))
    RETURNING *
)
INSERT INTO outbox (message_id, aggregate, sequence, payload, created_at, attempts)
SELECT message_id, aggregate, sequence, payload, created_at, attempts FROM removed
ORDER BY aggregate, sequence
RETURNING id
