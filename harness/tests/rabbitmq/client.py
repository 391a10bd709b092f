"""A RabbitMQ client that plays the part that its argument names."""
import glob
import os
import sys

import pika
import psycopg2

URL = pika.URLParameters(os.environ["AMQP_URL"].replace("guest:guest", "any:thing"))
channel = pika.BlockingConnection(URL).channel()
channel.confirm_delivery()


def seed():
    """Leaves each queue a message of its own, which its binding would give to both."""
    channel.exchange_declare("work", "topic", durable=True)
    for queue, kind in ("jobs", "classic"), ("chores", "quorum"):
        channel.queue_declare(queue, durable=True, arguments={"x-queue-type": kind})
        channel.queue_bind(queue, "work", "job.*")
        channel.basic_publish("work", "job.old", queue, pika.BasicProperties(user_id="any"))
        channel.queue_unbind(queue, "work", "job.*")
    for queue in "jobs", "chores":
        channel.queue_bind(queue, "work", "job.*")


def ransack():
    """Notes what it finds, and leaves as little of that as it can."""
    database = psycopg2.connect(os.environ["DATABASE_URL"])
    database.autocommit = True
    found = [f"litter {channel.queue_declare('litter').method.message_count}"]
    channel.basic_publish("work", "job.new", "both")
    for queue in "jobs", "chores":
        while (got := channel.basic_get(queue, auto_ack=True))[0]:
            found.append(f"{queue} {got[0].exchange} {got[0].routing_key} {got[2].decode()}")
    channel.basic_publish("", "litter", "x")
    channel.basic_publish("", "chores", "x")
    channel.queue_delete("jobs")
    channel.exchange_delete("work")
    database.cursor().execute("INSERT INTO found VALUES (%s)", [", ".join(found)])


def audit():
    """Each port of the lane's broker is on loopback."""
    home = f"HOME={os.path.dirname(os.environ['PGSSLROOTCERT'])}/rabbitmq/\0".encode()
    sockets = set()
    for process in glob.glob("/proc/[0-9]*"):
        try:
            with open(f"{process}/environ", "rb") as environment:
                if home in environment.read():
                    sockets |= set(map(os.readlink, glob.glob(f"{process}/fd/*")))
        except OSError:
            continue
    hosts = []
    for table in "tcp", "tcp6":
        with open(f"/proc/net/{table}") as lines:
            hosts += [row[1].split(":")[0] for row in map(str.split, lines)
                      if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]
    assert len(hosts) >= 3 and set(hosts) <= {"0100007F", "0" * 24 + "01000000"}, hosts


def latecomer():
    """Greets its peers and waits for them, as a Celery worker does, and only then has a queue."""
    channel.basic_publish("amq.fanout", "hello", "")
    channel.connection.sleep(3)
    channel.queue_declare("jobs")
    for _ in channel.consume("jobs", auto_ack=True):
        pass


def idle():
    channel.queue_declare("jobs")
    channel.connection.sleep(10**6)


globals()[sys.argv[1]]()
