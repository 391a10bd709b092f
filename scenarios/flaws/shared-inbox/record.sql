-- Wrong: all handlers share one inbox, so the first to see a message hides it from the others.
INSERT INTO inbox (handler, message_id) SELECT 'everyone', $2 WHERE $1 <> ''
ON CONFLICT (handler, message_id) DO UPDATE SET attempts = inbox.attempts + 1
RETURNING attempts = 1
