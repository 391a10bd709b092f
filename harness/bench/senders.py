"""What drains a backlog: the reference relay and its peers, and how each is installed and set."""
import json
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from figures import progress, version_in
from programs import BUILD, CORES, HERE, PRACTICE, Command, Failure, environment, run
from servers import session


@dataclass(frozen=True)
class Sender:
    name: str
    command: Command
    settings: dict[str, int | str]
    fill: Callable[[str, Path], None]  # Takes a database's URL and a file of events.
    table: str
    done: str  # The condition on a row of that table.
    processes: int = 1
    old_rows: int = 0
    is_peer: bool = False  # A peer prints "ready", and its start-up is not counted.


def fill_outbox(old_rows: int, url: str, events: Path) -> None:
    run([PRACTICE, "admin", "migrate"], env=environment({"DATABASE_URL": url}))
    with session(url) as cursor, events.open() as lines:
        cursor.execute("""
            CREATE TEMPORARY TABLE events (n serial, payload json,
                student text COLLATE "C" GENERATED ALWAYS AS (payload->>'student') STORED)""")
        cursor.copy_expert("COPY events (payload) FROM STDIN", lines)
        # In bulk, since outbox_append slows down when one transaction calls it often for a student.
        # The old rows belong to the same students, whose numbering goes on from there.
        cursor.execute("""
            INSERT INTO outbox (aggregate, sequence, payload, attempts, published_at)
            SELECT student, row_number() OVER (PARTITION BY student ORDER BY place), payload,
                   (place < 0)::int, CASE WHEN place < 0 THEN now() END
            FROM generate_series(-%(old)s, %(new)s - 1) place
            JOIN events ON n = abs(place) %% %(new)s + 1
            ORDER BY place
            """, {"old": old_rows, "new": cursor.rowcount})


def relay(old_rows: int = 0) -> Sender:
    return Sender(f"relay, {old_rows:,} published rows" if old_rows else "relay",
                  [PRACTICE, "relay"], {"RELAY_TRANSPORT": "webhook"},
                  partial(fill_outbox, old_rows), "outbox", "published_at IS NOT NULL",
                  old_rows=old_rows)


def fill_queue(command: Command, url: str, events: Path) -> None:
    run([*command, events], env=environment({"DATABASE_URL": url}))


def require(command: Command, oldest: str, advice: str, folder: Path) -> str:
    """Returns the version that the command prints."""
    try:
        found = version_in(run(command, cwd=folder))
    except Failure:
        found = "none that works"
    if [*map(int, re.findall(r"\d+", found))] < [*map(int, oldest.split("."))]:
        raise Failure(f"{folder.name} needs {command[0]} {oldest} or newer on the PATH, and there "
                      f"is {found}. {advice}; or leave the peers out with --no-peers.")
    return found


def pg_boss() -> Sender:
    source, folder = HERE / "pg-boss", BUILD / "bench/pg-boss"
    advice = "Get Node.js, with npm, from https://nodejs.org/en/download"
    node = require(["node", "--version"], "26", advice, source)
    require(["npm", "--version"], "7", advice, source)
    shutil.copytree(source, folder, dirs_exist_ok=True)
    lock, installed = folder / "package-lock.json", folder / "installed-lock.json"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        progress("installing pg-boss")
        run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder)
        shutil.copy(lock, installed)
    version = json.loads((source / "package.json").read_text())["dependencies"]["pg-boss"]
    command: Command = ["node", folder / "sender.js"]
    # Every fetch sorts the whole backlog, so the batches are large.
    return Sender(f"pg-boss {version} on Node.js {node}", command,
                  {"WORKERS": 4, "BATCH": 10000, "CONNECTIONS": 32},
                  partial(fill_queue, command), "pgboss.job", "state = 'completed'", is_peer=True)


def river() -> Sender:
    source, program = HERE / "river", BUILD / "bench/river"
    go = require(["go", "version"], "1.27", "Get Go from https://go.dev/dl", source)
    if not program.exists():
        progress("installing River")
    run(["env", f"GOMODCACHE={BUILD / 'bench/go-modules'}",
         "go", "build", "-modcacherw", "-trimpath", "-buildvcs=false", "-o", program], cwd=source)
    version = version_in((source / "go.mod").read_text().partition("riverqueue/river ")[2])
    return Sender(f"River {version} on Go {go}", [program],
                  {"WORKERS": 2000, "CONNECTIONS": 64, "GOGC": 800},
                  partial(fill_queue, [program]), "river_job", "state = 'completed'", is_peer=True)


def on_each_core(sender: Sender) -> Sender:
    """The same workers, shared out."""
    settings = dict(sender.settings)
    if "WORKERS" in settings:
        settings["WORKERS"] = max(1, int(settings["WORKERS"]) // CORES)
    return replace(sender, name=f"{sender.name}, {CORES} processes", processes=CORES,
                   settings=settings)


def choose(old_rows: int, with_peers: bool) -> list[Sender]:
    """Which of one process and several is faster depends on the machine, so both are run."""
    chosen = []
    for sender in [relay(), *([pg_boss(), river()] if with_peers else [])]:
        chosen += [sender, on_each_core(sender)] if CORES > 1 else [sender]
    return [*chosen, relay(old_rows)]
