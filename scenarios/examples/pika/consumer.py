"""Books each payment once. It gives a message back if the database refuses it."""
import json
import os

import pika
import psycopg2

database = psycopg2.connect(os.environ["DATABASE_URL"])
channel = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"])).channel()
channel.queue_declare("payments", durable=True)
channel.basic_qos(prefetch_count=1)

for delivery, _, body in channel.consume("payments"):
    assert delivery and delivery.delivery_tag and body  # They are None only after a time-out.
    payment = json.loads(body)
    try:
        with database, database.cursor() as cursor:
            cursor.execute("INSERT INTO inbox VALUES (%(id)s) ON CONFLICT DO NOTHING", payment)
            if cursor.rowcount:
                cursor.execute(
                    "INSERT INTO ledger (payment, amount) VALUES (%(id)s, %(amount)s)", payment)
    except psycopg2.Error:
        if database.closed:
            raise
        channel.basic_nack(delivery.delivery_tag)
    else:
        channel.basic_ack(delivery.delivery_tag)
