"""An outbox on Django's database layer, where pytest-obligation can count and end commits.
With FLAW set, the relay marks a mail before it sends it."""
import json
import os
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

from django.conf import settings
from django.db import connection, transaction

LEASE = timedelta(seconds=30)

settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.postgresql",
                                          "NAME": os.environ["PGDATABASE"]}})


def place(order_id: str) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("INSERT INTO orders VALUES (%s) ON CONFLICT DO NOTHING", [order_id])
        cursor.execute("INSERT INTO outbox VALUES (%s) ON CONFLICT DO NOTHING", [order_id])


def claim() -> str | None:
    now = datetime.now(UTC)
    with connection.cursor() as cursor:
        cursor.execute("""
            UPDATE outbox SET leased_until = %s
            WHERE id = (SELECT id FROM outbox WHERE NOT sent AND leased_until < %s
                        LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING id""", [now + LEASE, now])
        row = cursor.fetchone()
    return str(row[0]) if row else None


def send(order_id: str) -> None:
    with closing(HTTPConnection(os.environ["MAILER"])) as mailer:
        mailer.request("POST", "/send", json.dumps({"id": order_id}), {"Idempotency-Key": order_id})
        mailer.getresponse()


def mark(order_id: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("UPDATE outbox SET sent = true WHERE id = %s", [order_id])


def relay() -> None:
    while order_id := claim():
        for step in (mark, send) if os.environ.get("FLAW") else (send, mark):
            step(order_id)


class Orders(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        place(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["id"])
        self.send_response(201)
        self.send_header("Content-Length", "0")
        self.end_headers()


if __name__ == "__main__":
    if sys.argv[1] == "api":
        HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Orders).serve_forever()
    while True:
        relay()
        time.sleep(5)
