"""Takes each order of a Redis stream, and mails it under a key."""
import os
from contextlib import suppress

import redis

import shop

stream = redis.from_url(os.environ["REDIS_URL"], decode_responses=True, socket_timeout=None)
with suppress(redis.ResponseError):  # It exists.
    stream.xgroup_create("orders", "workers", "0", mkstream=True)
while True:
    entries = stream.xautoclaim("orders", "workers", "any", 60_000)[1]
    for _, new in stream.xreadgroup("workers", "any", {"orders": ">"}, block=900_000):
        entries += new
    for entry, order in entries:
        with shop.db:
            if shop.sql("INSERT INTO orders VALUES (%s) ON CONFLICT DO NOTHING RETURNING id",
                        order["id"]):
                shop.post(os.environ["MAILER_URL"], order["id"])
        stream.xack("orders", "workers", entry)
