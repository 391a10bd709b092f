"""The manual's scenarios, and the parts of one, which are joined to the README's."""
import json

from blocks import expect_shown, indented, shows
from reader import MISTAKE
from test_commands import ORDERS

ALONE = "postgres: {schema: schema.sql}\nrecover_within: 1m\n"
API = ALONE + "services: {api: {run: python3 api.py, http: true}}"


def one_row(table, condition="true"):
    return json.dumps({"checks": {"one": {"sql": f"SELECT count(*) FROM {table} WHERE {condition}",
                                          "is": 1}}})


@shows("scenarios.md#The scenario file")
def test_a_whole_scenario_and_a_mistake_in_it(reader, blocks):
    scenario, message = blocks
    reader.write("refunds.yaml", scenario.take())
    reader.run("crashwindow run --faults kill refunds.yaml")
    reader.write("refunds.yaml", scenario.source.replace("    run:", "    rnu:"))
    expect_shown(message, reader.run("crashwindow run refunds.yaml", MISTAKE))


@shows("scenarios.md#Env files")
def test_an_env_file(reader, blocks):
    file, = blocks
    reader.write(".env", file.take())
    reader.try_clean(ORDERS, "env_file: .env",
                     """postgres: {schema: schema.sql,
                         setup: 'printf "%s|" "$LOG_LEVEL" "$GREETING" "$KEY" >seen'}""")
    assert reader.read("seen") == "debug|two\nlines|first line\nsecond line|"


@shows("scenarios.md#Sinks")
def test_a_sinks_answers(reader, blocks):
    respond, = blocks
    calls = "for body in a poison b c; do curl -sw '%{http_code} ' -d $body ${mailer.url}; done"
    reader.try_clean(API, "sinks:\n  mailer:\n" + indented(respond, 4),
                     json.dumps({"workload": [{"run": f"{calls} >seen"}]}))
    assert reader.read("seen").replace(" ", "") == (
        '{}503{"error":"rejected"}422{"accepted":true}200{"accepted":true}200')


@shows("scenarios.md#Values from answers")
def test_values_from_answers(reader, blocks):
    entries, = blocks
    reader.try_clean(API, "workload:\n" + entries.take(), one_row("plans", "published"))


@shows("your-service.md#Your own script as the workload")
def test_a_script_as_the_workload(reader, blocks):
    workload, = blocks
    assert "call mailer" in reader.try_clean(ORDERS, workload.take())


@shows("your-service.md#Calls between services")
def test_calls_between_services(reader, blocks):
    services, = blocks
    timeline = reader.try_clean(ALONE, services.take(), one_row("orders"),
                                "workload: [request: {to: front, path: /orders, json: {id: o1}}]")
    assert "front call orders" in timeline and "orders reply" in timeline


@shows("your-service.md#Go")
def test_go(reader, blocks):
    program, = blocks
    reader.try_clean(ALONE, program.take(), one_row("orders"),
                     "workload: [request: {to: api, path: /orders, json: {}}]")


@shows("brokers.md#RabbitMQ")
def test_rabbitmq(reader, blocks):
    commands, scenario = blocks
    reader.run(commands.take())
    reader.try_clean(ALONE, scenario.take(), one_row("crashwindow.messages", "event = 'ack'"))


@shows("brokers.md#Kafka")
def test_kafka(reader, blocks):
    commands, scenario = blocks
    reader.enter_checkout()
    reader.run(commands.take() + 'test -d "$KAFKA_HOME/libs"')
    reader.write("prices.jsonl", '{"sku": "a1", "price": 5}')
    reader.write("mailer", "#!/bin/sh\nexec kcat -q -b $BOOTSTRAP_SERVERS -G mailer orders\n")
    (reader.folder / "mailer").chmod(0o755)
    reader.try_clean(ALONE, scenario.take(), one_row("crashwindow.messages", "event = 'deliver'"))
