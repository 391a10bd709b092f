"""Takes what RabbitMQ's exchange `orders` gets."""
import os

import pika

channel = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"])).channel()
channel.exchange_declare("orders", "topic")
channel.queue_declare("mail")
channel.queue_bind("mail", "orders", "order.*")
for delivery, _, _ in channel.consume("mail"):
    channel.basic_ack(delivery.delivery_tag)
