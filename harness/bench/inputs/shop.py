"""An outbox that is as large as each order asks: in its body, its log and its number of steps."""
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import chain, repeat
from typing import Any

import psycopg2

db = psycopg2.connect(os.environ["DATABASE_URL"])
db.autocommit = True
cursor = db.cursor()


class Orders(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        order = json.loads(body)
        for line in range(order.get("log_lines", 0)):
            print(f"\033[32mINFO\033[0m order {order['id']}: looked at line {line:064}")
        for step in range(order.get("steps", 0)):
            cursor.execute("INSERT INTO audit VALUES (%s)", (step,))
        cursor.execute("""
            WITH new AS (INSERT INTO orders VALUES (%s, %s) ON CONFLICT DO NOTHING RETURNING id)
            INSERT INTO outbox SELECT id FROM new""", (order["id"], body))
        self.send_response(201)
        self.send_header("Content-Length", "0")
        self.end_headers()


def mail(order_id: str, body: str) -> None:
    with closing(HTTPConnection(os.environ["MAILER"])) as mailer:
        mailer.request("POST", "/send", body, {"Idempotency-Key": order_id})
        mailer.getresponse()


def open_broker() -> Any:
    import redis  # Only here, since it is slow to load.

    return redis.Redis.from_url(os.environ["REDIS_URL"], decode_responses=True, protocol=2,
                                socket_timeout=None)


def publish(order_id: str, body: str) -> None:
    open_broker().xadd("orders", {"id": order_id, "order": body})


def consume() -> None:
    broker = open_broker()
    for start in chain(["0"], repeat(">")):  # First what it had taken before it died.
        for _, entries in broker.xreadgroup("mail", "only", {"orders": start}, block=0):
            for entry, fields in entries:
                mail(fields["id"], fields["order"])
                broker.xack("orders", "mail", entry)


def relay(send: Callable[[str, str], None]) -> None:
    while True:
        cursor.execute("SELECT id, body FROM outbox JOIN orders USING (id) ORDER BY id")
        for order_id, body in cursor.fetchall():
            send(order_id, body)
            cursor.execute("DELETE FROM outbox WHERE id = %s", (order_id,))
        time.sleep(5)


if sys.argv[1] == "api":
    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Orders).serve_forever()
elif sys.argv[1] == "consumer":
    consume()
else:
    relay(publish if "REDIS_URL" in os.environ else mail)
