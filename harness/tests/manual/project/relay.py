import os

import shop

shop.relay("outbox", "sent_at", os.environ["MAILER_URL"])
