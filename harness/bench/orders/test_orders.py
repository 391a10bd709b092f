"""scenario.yaml, as pytest-obligation's crash histories."""
import json
import os
import time
from datetime import UTC, datetime
from pathlib import Path

import time_machine
from django.db import connection
from pytest_obligation import CallableDelivery, ExternalCall, HandoffHistory, configure
from pytest_obligation.crash_histories import assert_histories_converge, crash_histories
from pytest_obligation.integrations.django import django_host

import orders

configure(django_host(production_packages={"orders"}))
mailed = set()  # The mailer drops a repeated key.


def arrange():
    mailed.clear()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM outbox; DELETE FROM orders")
    return "o1"


def place_and_relay(order_id):
    orders.place(order_id)
    orders.relay()


def recover():
    with time_machine.travel(datetime.now(UTC) + 2 * orders.LEASE):
        orders.relay()


def observe(_):
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, sent FROM orders LEFT JOIN outbox USING (id)")
        return cursor.fetchall(), sorted(mailed)


def test_every_order_gets_one_mail(monkeypatch):
    monkeypatch.setattr(orders, "send", lambda order_id: mailed.add(order_id))
    delivery = CallableDelivery(name="outbox", recover=recover)
    history = HandoffHistory(name="order", arrange=arrange, transition=place_and_relay,
                             observe=observe, expected=([("o1", True)], ["o1"]),
                             external_calls=(ExternalCall(orders, "send"),))
    crash_histories(delivery, history)  # So that imports and caches do not count against it.
    began = time.monotonic()
    runs = crash_histories(delivery, history)
    seconds = time.monotonic() - began
    # It makes the normal run twice, and returns it once.
    Path(os.environ["RESULT"]).write_text(json.dumps(
        {"deaths": len(runs) - 1, "rate": (len(runs) + 1) / seconds}))
    assert_histories_converge(history.name, runs)
