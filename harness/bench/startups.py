"""What the harness adds to a trial of the examples, beyond the start-ups that it cannot avoid."""
import json
import os
import re
import socket
import subprocess
import time
from collections import deque
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from figures import interleave, print_table, progress, spread
from programs import CRASHWINDOW, POLL_S, ROOT, Failure, environment, run, running
from servers import accepts, fastest_place, free_port, postgres, private_folder, session

EXAMPLES = {
    "Node.js, pg-boss": "pg-boss/scenario.yaml",
    "Node.js, postgres.js": "postgres-js/scenario.yaml",
    "Python, psycopg2": "python-outbox/outbox.yaml",
    "Python, SQLAlchemy": "sqlalchemy/scenario.yaml",
    "Java, Debezium": "debezium/scenario.yaml",
}
IDLE_S = 0.5  # A service has started when it has used under 2% of a core for this long.


def processor_seconds(pid: int) -> float:
    """clock_getcpuclockid(3), which is finer than /proc and counts threads that have ended."""
    return time.clock_gettime(~pid << 3 | 2)


def start_up(service: dict[str, Any], folder: Path, settings: dict[str, object]) -> float:
    """The service's own processor time until it is idle: without the harness, but on one core as in
    a lane. Its waits and the server's work are left out, which counts against crashwindow."""
    port, core = free_port(), {max(os.sched_getaffinity(0))}
    with running(["sh", "-c", f"exec {service['run']}"], cwd=folder, stdout=subprocess.DEVNULL,
                 stderr=subprocess.DEVNULL, env=environment(settings | {"PORT": port}), stop=9,
                 preexec_fn=lambda: os.sched_setaffinity(0, core)) as process:
        used = deque[float](maxlen=round(IDLE_S / POLL_S))
        while len(used) != used.maxlen or used[-1] - used[0] > 0.02 * IDLE_S:
            if process.poll() is not None:
                raise Failure(f"{service['run']} ended with status {process.returncode}")
            used.append(processor_seconds(process.pid))
            time.sleep(POLL_S)
        if service.get("http") and not accepts(port):
            raise Failure(f"{service['run']} went idle without listening")
        return used[0]


def start_ups(file: Path) -> dict[str, float]:
    scenario = yaml.safe_load(file.read_text())
    spec, port = scenario["postgres"], free_port()
    url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
    with postgres(fastest_place(), spec.get("settings", {}), 1, port), \
            socket.create_server(("127.0.0.1", 0)) as sink:
        settings: dict[str, object] = {
            "DATABASE_URL": url, "PGHOST": "127.0.0.1", "PGPORT": port, "PGUSER": "postgres",
            "PGDATABASE": "postgres", "PGPASSWORD": "unused", "PGSSLMODE": "disable"}
        with session(url) as cursor:
            cursor.execute((file.parent / spec["schema"]).read_text())
        for command in (spec[key] for key in ("migrate", "setup") if key in spec):
            run(["sh", "-c", command], cwd=file.parent, env=environment(settings))
        host, sink_port = "127.0.0.1", int(sink.getsockname()[1])
        address = {"host": host, "port": str(sink_port), "url": f"http://{host}:{sink_port}"}
        return {name: start_up(service, file.parent, settings | {
            key: re.sub(r"\$\{\w+\.(\w+)\}", lambda part: address[str(part[1])], value)
            for key, value in service.get("env", {}).items()
        }) for name, service in scenario["services"].items()}


def run_example(file: Path) -> tuple[float, float, float]:
    """The medians of a kill trial, of the start-ups in it, and of the one over the other."""
    with private_folder(fastest_place()) as folder:
        # With the whole environment, which the example's build needs to find its registry.
        run([CRASHWINDOW, "run", "--faults", "kill", "--out", folder / "out", file],
            env=os.environ | {"TMPDIR": str(folder)})
        scenario, = json.loads((folder / "out/report.json").read_text())["scenarios"]
    starts = start_ups(file)
    # Each service starts once, and the one that is killed again.
    pairs = [(trial["seconds"], sum(starts.values()) + starts[killed[1]])
             for trial in scenario["trial_summaries"]
             if trial["reached"] and (killed := re.search(r"@([\w-]+):", trial["schedule"]))]
    trials, contained = zip(*pairs)
    return median(trials), median(contained), median(trial / start for trial, start in pairs)


def compare(repeats: int) -> None:
    print("\n== startups: the examples with --faults kill", flush=True)
    progress("the first round also builds them")
    samples = interleave({name: partial(run_example, ROOT / "scenarios/examples" / file)
                          for name, file in EXAMPLES.items()}, repeats)
    print_table([("", "a median trial, s", "its start-ups, s", "ratio"),
                 *((name, *map(spread, zip(*taken), (3, 3, 2)))
                   for name, taken in samples.items())])
