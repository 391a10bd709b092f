"""Moves the outbox to RabbitMQ, a batch in each AMQP transaction. Any failure ends the process."""
import json
import os

import pika
import psycopg2

database = psycopg2.connect(os.environ["DATABASE_URL"])
broker = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"]))
channel = broker.channel()
channel.queue_declare("payments", durable=True)
channel.tx_select()

while True:
    with database, database.cursor() as cursor:
        cursor.execute("DELETE FROM outbox RETURNING id, amount")
        rows = cursor.fetchall()
        for payment, amount in rows:
            body = json.dumps({"id": payment, "amount": amount})
            channel.basic_publish("", "payments", body, pika.BasicProperties(delivery_mode=2))
        if rows:
            channel.tx_commit()
    broker.sleep(10)  # Unlike time.sleep, this sends heartbeats.
