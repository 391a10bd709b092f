-- Returns a row if the key is ours: new, or past its retention. The primary key decides, not a
-- look-up, so a concurrent twin waits here until the first has committed or rolled back.
INSERT INTO idempotency_keys (teacher, key, fingerprint, receipt, expires_at)
VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))
ON CONFLICT (teacher, key) DO UPDATE
SET fingerprint = excluded.fingerprint, receipt = excluded.receipt, expires_at = excluded.expires_at
WHERE idempotency_keys.expires_at <= now()
RETURNING key
