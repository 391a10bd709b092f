-- Records an attempt of message $2 on handler $1, and says whether it is the first. The primary
-- key decides, so a second consumer with the same message waits here for the first one's fate.
INSERT INTO inbox (handler, message_id) VALUES ($1, $2)
ON CONFLICT (handler, message_id) DO UPDATE SET attempts = inbox.attempts + 1, received_at = now()
RETURNING attempts = 1
