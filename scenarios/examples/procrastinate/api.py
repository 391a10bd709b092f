"""POST /orders stores an order, and in the same transaction the job that mails it."""
import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer

import psycopg
from procrastinate.exceptions import ConnectorException

from tasks import app, mail


def save(order: str) -> None:
    with psycopg.connect(os.environ["DATABASE_URL"]) as db:
        if db.execute("INSERT INTO orders VALUES (%s) ON CONFLICT DO NOTHING", [order]).rowcount:
            mail.configure(connection=db).defer(order=order)


class Orders(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        try:
            save(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["id"])
            self.send_response(201)
        except (psycopg.Error, ConnectorException):
            self.send_response(503)
        self.send_header("Content-Length", "0")
        self.end_headers()


with app.open():
    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Orders).serve_forever()
