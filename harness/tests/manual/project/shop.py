"""What the programs of the manual's imaginary project share. Any error ends the process."""
import json
import os
import socket
import time

import psycopg2

db = psycopg2.connect("")


def sql(text, *values):
    with db.cursor() as cursor:
        cursor.execute(text, values)
        return cursor.fetchone() if cursor.description else None


# Python's own HTTP modules would double the time that each of the many starts takes.
def receive(connection):
    """The second word of an HTTP message, its headers and its body."""
    stream = connection.makefile("rb")
    word = stream.readline().decode().split()[1]
    lines = (line.decode().strip().split(": ", 1) for line in iter(stream.readline, b"\r\n"))
    headers = {name.lower(): value for name, value in lines}
    return word, headers, stream.read(int(headers.get("content-length", 0))).decode()


def send(connection, head, body):
    text = json.dumps(body)
    connection.sendall(f"{head}\r\nContent-Length: {len(text)}\r\nConnection: close\r\n\r\n{text}"
                       .encode())


def serve(answer):
    server = socket.create_server(("127.0.0.1", int(os.environ["PORT"])))
    while True:
        with server.accept()[0] as connection:
            if connection.recv(1, socket.MSG_PEEK):
                with db:
                    status, body = answer(*receive(connection))
                send(connection, f"HTTP/1.1 {status} ", body)


def post(url, item):
    address, _, path = url.removeprefix("http://").partition("/")
    with socket.create_connection(tuple(address.split(":"))) as connection:
        send(connection, f"POST /{path} HTTP/1.1\r\nHost: {address}\r\nIdempotency-Key: {item}",
             {"id": item})
        assert receive(connection)[0].startswith("2")


def relay(table, done_at, url):
    while True:
        with db:
            row = sql(f"SELECT id FROM {table} WHERE {done_at} IS NULL FOR UPDATE")
            if row:
                post(url, row[0])
                sql(f"UPDATE {table} SET {done_at} = now() WHERE id = %s", row[0])
        if not row:
            time.sleep(30)
