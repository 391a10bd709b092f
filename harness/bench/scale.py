"""Each command on a small input and on inputs that are large in one way: its time and memory."""
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median

from figures import interleave, print_table
from programs import BUILD, CRASHWINDOW, HERE, Failure, environment, running
from servers import fastest_place, private_folder

PUPPET = BUILD / "harness/tests/system/fixtures/puppet"
PATIENCE_S = 3600
BUDGET = "5s"  # Of a run whose every trial is large. It then ends inconclusive.
KILL = "kill@relay:after-call:mailer:1"

TABLES = """
CREATE TABLE orders (id text PRIMARY KEY, body text);
CREATE TABLE outbox (id text PRIMARY KEY REFERENCES orders);
CREATE TABLE audit (step int);
"""
MORE_TABLES = "".join(f"CREATE TABLE t{n} (id serial PRIMARY KEY, name text UNIQUE);"
                      f"INSERT INTO t{n} (name) VALUES ('seed');\n" for n in range(197))
SEEDED_ROWS = "INSERT INTO orders SELECT 's' || n, md5(n::text) FROM generate_series(1, 100000) n"


def shop(folder: Path, schema: str = "", orders: int = 1, **order: object) -> str:
    """Writes a scenario, and returns a schedule to replay."""
    shutil.copy(HERE / "inputs/shop.py", folder)
    (folder / "schema.sql").write_text(TABLES + schema)
    (folder / "s.yaml").write_text(json.dumps({
        "postgres": {"schema": "schema.sql"},
        "sinks": {"mailer": {"dedupe": "Idempotency-Key"}},
        "services": {"api": {"run": f"{sys.executable} shop.py api", "http": True},
                     "relay": {"run": f"{sys.executable} shop.py relay",
                               "env": {"MAILER": "${mailer.host}:${mailer.port}"}}},
        "workload": [{"request": {"name": "order", "to": "api", "path": "/", "expect": 201,
                                  "json": {"id": f"o{n}", **order}}} for n in range(orders)],
        "pending": "SELECT id FROM outbox",
        "checks": {"mail": {"delivery": {
            "expected": "SELECT id FROM orders WHERE id < 'p'",
            "effects": "SELECT body->>'id' FROM crashwindow.calls WHERE effect"}}},
    }, indent=1))
    return KILL


def shop_with_stream(folder: Path, **order: object) -> str:
    """The relay publishes to Redis, and a consumer mails. The check reads the deliveries too."""
    shop(folder, "", 1, **order)
    scenario = json.loads((folder / "s.yaml").read_text())
    services = scenario["services"]
    services["consumer"] = services["relay"] | {"run": f"{sys.executable} shop.py consumer"}
    scenario["redis"] = {"setup": "redis-cli -u $REDIS_URL XGROUP CREATE orders mail 0 MKSTREAM"}
    scenario["checks"]["mail"]["delivery"]["attempts"] = (
        "SELECT body->>'id' FROM crashwindow.messages WHERE event = 'deliver'")
    (folder / "s.yaml").write_text(json.dumps(scenario, indent=1))
    return KILL.replace("relay", "consumer")


def many_trials(folder: Path) -> str:
    """Six windows after every restart, to depth 6: 55,987 trials, each as cheap as one can be."""
    (folder / "s.yaml").write_text(json.dumps({
        "sinks": {"mailer": {}},
        "services": {"relay": {"run": f"{PUPPET} 'post a' 'post b' 'post c'",
                               "env": {"SINK": "${mailer.port}"}}},
        "checks": {},
        "depth": 6, "recover_within": "1s", "settle_within": "1s",
    }))
    return KILL


@dataclass(frozen=True)
class Case:
    name: str
    write: Callable[[Path], str]
    options: Sequence[str] = ()


CASES = {
    "small": Case("one request", shop),
    "tables": Case("200 tables", partial(shop, schema=MORE_TABLES)),
    "rows": Case("100,000 seeded rows", partial(shop, schema=SEEDED_ROWS)),
    "requests": Case("100 requests", partial(shop, orders=100), ["--budget", BUDGET]),
    "payload": Case("a 1 MB payload", partial(shop, text="x" * 10**6)),
    "stream": Case("the same through Redis", partial(shop_with_stream, text="x" * 10**6)),
    "log": Case("a 20 MB log", partial(shop, log_lines=200_000)),
    "history": Case("5,000 steps", partial(shop, steps=5000), ["--budget", BUDGET]),
    "trials": Case("50,000 trials", many_trials, ["--no-prune"]),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def note_peaks(pid: int, peaks: dict[int, int], levels: int = 3) -> None:
    """Of the runner, the guards and the lanes, in kB. A lane's child is a server or a service, also
    in the moment before its exec."""
    with suppress(OSError):
        status = Path(f"/proc/{pid}/status").read_text()
        if peak := re.match(r"Name:\t(?:crashwindow|cw-guard)\n.*?VmHWM:\s*(\d+)", status, re.S):
            peaks[pid] = int(peak[1])
            children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            for child in children if levels > 1 else ():
                note_peaks(int(child), peaks, levels - 1)


def measure(folder: Path, *arguments: str, cut_short: bool = False) -> Cost:
    """The memory is the sum of each process's own peak, so it errs upwards."""
    log, began, peaks = folder / "output.txt", time.monotonic(), dict[int, int]()
    with log.open("w") as output, running([CRASHWINDOW, *arguments], cwd=folder, stdout=output,
                                          stderr=subprocess.STDOUT,
                                          env=environment({"TMPDIR": folder})) as process:
        while process.poll() is None and time.monotonic() - began < PATIENCE_S:
            note_peaks(process.pid, peaks)
            time.sleep(min(0.05, (time.monotonic() - began) / 20))
        seconds = time.monotonic() - began
    text = log.read_text(errors="replace")
    if process.returncode != 0 and not (cut_short and process.returncode == 3
                                        and text.count("reason: ") == text.count("budget ran")):
        raise Failure(f"{arguments[0]} ended with status {process.returncode}:\n{text[-2000:]}")
    return Cost(seconds, sum(peaks.values()) * 1024 / 1e6)


@dataclass(frozen=True)
class Sample:
    costs: dict[str, Cost]
    trial_s: list[float]


def run_case(case: Case) -> Sample:
    with private_folder(fastest_place()) as folder:
        schedule, cut_short = case.write(folder), "--budget" in case.options
        costs = {
            "windows": measure(folder, "windows", "s.yaml"),
            "replay": measure(folder, "replay", "s.yaml", schedule),
            "run": measure(folder, "run", "--faults", "kill", *case.options, "s.yaml",
                           cut_short=cut_short),
            "report": measure(folder, "report", "crashwindow-out", cut_short=cut_short),
        }
        scenario, = json.loads((folder / "crashwindow-out/report.json").read_text())["scenarios"]
    return Sample(costs, [trial["seconds"] for trial in scenario["trial_summaries"]])


def run_init(migrations: int) -> Cost:
    """On a project with ten source files and ten of a dependency's to each migration."""
    with private_folder(fastest_place()) as folder:
        files = {"package.json": '{"scripts": {"start": "node src/0/0.js"}}',
                 f"migrations/{migrations:04}.sql": TABLES}
        for n in range(migrations - 1):
            files[f"migrations/{n:04}.sql"] = MORE_TABLES
        for n in range(10 * migrations):
            files[f"src/{n // 10}/{n}.js"] = files[f"node_modules/{n // 10}/{n}.js"] = "//\n"
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return measure(folder, "init")


def case_row(name: str, taken: Sequence[Sample]) -> list[str]:
    commands = {command: [each.costs[command] for each in taken] for command in taken[0].costs}
    return [name, *(f"{median(cost.seconds for cost in costs):.2f}" for costs in commands.values()),
            f"{median(len(each.trial_s) for each in taken):,.0f}",
            f"{1000 * median(mean(each.trial_s[1:] or each.trial_s) for each in taken):,.1f}",
            *(f"{max(cost.megabytes for cost in commands[command]):.0f}"
              for command in ("run", "report"))]


def compare(chosen: Sequence[str], repeats: int) -> None:
    print(f"\n== scale: --faults kill; a run of {CASES['requests'].name} or "
          f"{CASES['history'].name} gets --budget {BUDGET}", flush=True)
    samples = interleave({CASES[key].name: partial(run_case, CASES[key]) for key in chosen},
                         repeats)
    print_table([("", "windows, s", "replay, s", "run, s", "report, s", "trials", "a trial, ms",
                  "run, MB", "report, MB"),
                 *(case_row(name, taken) for name, taken in samples.items())])
    inits = interleave({f"{size:,} migrations": partial(run_init, size) for size in (2, 2000)},
                       repeats)
    print_table([("", "init, s"), *((name, f"{median(cost.seconds for cost in costs):.2f}")
                                    for name, costs in inits.items())])
