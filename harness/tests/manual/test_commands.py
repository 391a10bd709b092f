"""The manual's commands, on the reader's own project."""
import json
import re

import yaml

from blocks import ROOT, SECTIONS, expect_shown, shows
from reader import FAILED, PASS, commands_in

FIXTURES = ROOT / "harness/tests/system/fixtures"
ORDERS = SECTIONS["README.md#crashwindow"][1].source
DEDUPE = "sinks: {mailer: {dedupe: Idempotency-Key}}"

# Two windows, since depth 2 multiplies them.
SMALL = """
postgres: {schema: ../schema.sql}
services:
  once: {run: psql -c "INSERT INTO orders VALUES ('o1') ON CONFLICT DO NOTHING" && sleep infinity}
pending: SELECT WHERE NOT EXISTS (TABLE orders)
checks: {stored: {sql: SELECT count(*) FROM orders, is: 1}}
faults: [kill]
"""


@shows("README.md#crashwindow")
def test_the_readme(reader, blocks):
    start, scenario, run = blocks
    reader.enter_checkout()
    (reader.folder / "dev").symlink_to(ROOT / "dev")
    assert "caught as expected" in reader.run(start.take())
    reader.write("orders.yaml", scenario.take())
    assert "o1 took effect twice" in reader.run(run.take(), FAILED)
    assert "<html" in reader.read("crashwindow-out/report.html")


@shows("reports.md#The terminal", "reports.md#summary.md")
def test_what_a_run_prints(reader, blocks):
    passed, failed, summary = blocks
    reader.write("orders.yaml", ORDERS)
    expect_shown(failed, reader.run("crashwindow run --faults kill orders.yaml", FAILED))
    reader.run("GITHUB_STEP_SUMMARY=summary\n" + summary.take())
    assert "```mermaid" in reader.read("summary")
    attempts = "attempts: SELECT body->>'id' FROM crashwindow.calls\n      effects:"
    reader.join("orders.yaml", ORDERS.replace("effects:", attempts), DEDUPE)
    expect_shown(passed, reader.run("crashwindow run --faults kill orders.yaml"))


@shows("commands.md#run", "commands.md#windows", "commands.md#replay", "commands.md#Schedules")
def test_run_windows_and_replay(reader, blocks):
    run, windows, replay, syntax = blocks
    reader.join("orders.yaml", ORDERS, DEDUPE, "faults: [kill]")
    reader.write("scenarios/small.yaml", SMALL)
    reader.run(run.take())
    assert "after-call:mailer:1" in reader.run(windows.take())
    plain, kept = commands_in(replay.take())
    assert "KILLED" in reader.run(plain)
    with reader.keeping(kept, PASS) as help:
        assert "o1" in reader.run(f"{next(help).strip()} -c 'TABLE orders'")

    schedule = re.sub(r"\[.*?\]", "", syntax.take().strip())
    parts = {"FAULT": "kill", "SERVICE": "api", "SIDE": "after", "STEP": "commit",
             "LABEL": "orders+outbox", "N": "1"}
    schedule = re.sub("[A-Z]+", lambda part: parts[part[0]], schedule)
    assert "KILLED" in reader.run(f"crashwindow replay orders.yaml {schedule}")


@shows("shards.md#Shards", "commands.md#report", "shards.md#On Kubernetes")
def test_shards(reader, blocks):
    shards, report, job = blocks
    reader.write("scenarios/small.yaml", SMALL)
    reader.run(shards.take())
    merged = json.loads(reader.read("crashwindow-out/report.json"))["scenarios"][0]
    assert merged["depth_completed"] == 2
    reader.write("last-week/report.json", reader.read("crashwindow-out/report.json"))
    reader.run(report.take())
    assert "PASS" in reader.read("again/summary.md")

    spec = yaml.safe_load(job.take())["spec"]
    *shell, script = spec["template"]["spec"]["containers"][0]["command"]
    for index in range(spec["completions"]):
        reader.run(f"JOB_COMPLETION_INDEX={index} {' '.join(shell)} "
                   f"'{script.replace('/reports', 'volume')}'")
    assert f"{merged['trials']} trials" in reader.run("crashwindow report volume/*/report.json")


@shows("your-service.md#From init to a verdict", "commands.md#schema")
def test_from_init_to_a_verdict(reader, blocks):
    init, services, workload, windows, run, schema, schema_line = blocks
    for name in ["api.py", "relay.py", "shop.py", "schema.sql"]:
        reader.write(f"my-service/{name}", reader.read(name))
    reader.write("my-service/Procfile", "web: python3 api.py")
    reader.run(init.take())
    draft = reader.read("my-service/crashwindow.yaml")
    assert schema_line.take() in draft
    reader.join("my-service/crashwindow.yaml", draft, services.take(), workload.take(),
                "faults: [kill]")
    reader.run("cd my-service\n" + windows.take() + run.take() + schema.take())
    assert "services" in json.loads(reader.read("my-service/crashwindow.schema.json"))["properties"]


@shows("consumers.md#Testing a consumer", "consumers.md#Options")
def test_consumers(reader, blocks):
    commands, failure, scenario = blocks
    reader.write("schema.sql", reader.read("schema.sql") + (FIXTURES / "handler.sql").read_text())
    reader.write("events.jsonl", '{"id": "e1", "type": "paid", "account": "ada", "amount": 100}')
    reader.write("orders.jsonl", '{"id": "o1"}')
    handler = (FIXTURES / "handler.py").read_text()
    reader.write("app.py", handler.replace("sys.argv[1:]", "['check-then-insert', 'balance-only']"))
    expect_shown(failure, reader.run(commands.take(), FAILED, PASS))
    reader.write("app.py", handler)
    assert "reply" in reader.try_clean(scenario.take())


@shows("apis.md#Testing an API", "apis.md#In a scenario")
def test_apis(reader, blocks):
    command, failure, scenario = blocks
    expect_shown(failure, reader.run(command.take(), FAILED))
    assert "other-caller" in reader.try_clean(scenario.take())
