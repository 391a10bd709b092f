"""Sends, then marks. A crash in between sends the mail again, and the mailer drops the repeat."""
from psycopg2.extensions import connection

import outbox


def deliver(db: connection, order_id: str) -> None:
    outbox.send(order_id)
    outbox.mark_sent(db, order_id)


outbox.relay(deliver)
