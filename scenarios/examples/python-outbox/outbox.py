"""What a relay can do with the outbox, and the loop that it does it in."""
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection, HTTPException

import psycopg2
from psycopg2.extensions import connection

POLL_SECONDS = 5

# If the relay dies with a row, the lease runs out and the row is claimed again.
CLAIM = """
    UPDATE outbox SET leased_until = now() + interval '30 seconds'
    WHERE order_id = (SELECT order_id FROM outbox WHERE sent_at IS NULL AND leased_until < now()
                      LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING order_id
"""


def claim(db: connection) -> str | None:
    with db, db.cursor() as cursor:
        cursor.execute(CLAIM)
        row = cursor.fetchone()
    return str(row[0]) if row else None


def send(order_id: str) -> None:
    """Every try carries the same key, so the mailer can drop the repeats."""
    with closing(HTTPConnection(os.environ["MAILER"], timeout=10)) as mailer:
        mailer.request(
            "POST", "/send", json.dumps({"order": order_id}), {"Idempotency-Key": order_id}
        )
        status = mailer.getresponse().status
    if status != 200:
        raise HTTPException(f"the mailer answered {status}")


def mark_sent(db: connection, order_id: str) -> None:
    with db, db.cursor() as cursor:
        cursor.execute("UPDATE outbox SET sent_at = now() WHERE order_id = %s", (order_id,))


def relay(deliver: Callable[[connection, str], None]) -> None:
    while True:
        try:
            with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as db:
                while True:
                    if order_id := claim(db):
                        deliver(db, order_id)
                    else:
                        time.sleep(POLL_SECONDS)
        except (psycopg2.Error, HTTPException, OSError) as error:
            print(f"will try again: {error}", file=sys.stderr)
            time.sleep(POLL_SECONDS)
