import os

import shop

shop.relay("refunds", "paid_at", os.environ["BANK_URL"])
