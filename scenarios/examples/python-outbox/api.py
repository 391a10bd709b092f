"""POST /orders stores an order, and in the same transaction the mail that it owes."""
import json
import os
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import psycopg2


def save(order_id: str, email: str) -> None:
    """The client chooses the id, so a repeated request changes nothing."""
    with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as db, db, db.cursor() as cursor:
        cursor.execute(
            "INSERT INTO orders VALUES (%s, %s) ON CONFLICT DO NOTHING", (order_id, email)
        )
        if cursor.rowcount:
            cursor.execute("INSERT INTO outbox (order_id) VALUES (%s)", (order_id,))


class Orders(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        order = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            save(order["id"], order["email"])
            self.send_response(201)
        except psycopg2.Error:
            self.send_response(503)
        self.send_header("Content-Length", "0")
        self.end_headers()


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Orders).serve_forever()
