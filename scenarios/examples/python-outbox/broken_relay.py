"""Marks, then sends. A crash in between loses the mail for good."""
from psycopg2.extensions import connection

import outbox


def deliver(db: connection, order_id: str) -> None:
    outbox.mark_sent(db, order_id)
    outbox.send(order_id)


outbox.relay(deliver)
