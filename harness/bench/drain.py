"""Events per second: the reference relay against pg-boss and River, on the same backlog."""
import json
import os
import select
import signal
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from figures import filesystem_of, interleave, print_table, progress, spread
from programs import (BUILD, PATIENCE_S, Failure, Process, cpu_seconds, environment, read_line,
                      running, wait_until)
from senders import Sender
from servers import Cursor, Postgres, column, postgres, private_folder, session

POSTGRES_SETTINGS = {
    "fsync": "on", "synchronous_commit": "on", "full_page_writes": "on",
    "shared_buffers": "512MB",
    "work_mem": "64MB",  # pg-boss sorts its backlog, which would spill to disk.
    "jit": "off",  # Compiling a short statement takes longer than running it.
    # A drain takes seconds, so whether a checkpoint or a vacuum fell into it would be luck.
    "max_wal_size": "1GB", "checkpoint_timeout": "1h", "autovacuum": "off",
}
PARTIES = ("sender", "PostgreSQL", "receiver")
OTHER_BACKENDS = ("SELECT pid FROM pg_stat_activity"
                  " WHERE datname = current_database() AND pid <> pg_backend_pid()")


@dataclass(frozen=True)
class Sample:
    seconds: float
    cpu_s: Sequence[float]  # Of each of PARTIES.


def require_disk(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise Failure(f"cannot write to {folder}: choose another folder with --disk")
    if filesystem_of(folder) in ("tmpfs", "ramfs"):
        raise Failure(f"{folder} is in memory, where fsync is free: choose another with --disk")


def write_events(path: Path, count: int, aggregates: int) -> None:
    """Members stand in jsonb's order, so that the peers send the same bytes as the relay."""
    with path.open("w") as lines:
        for n in range(count):
            event = {"title": "Week 1", "plan_id": f"00000000-0000-4000-8000-{n:012}",
                     "student": f"student-{n % aggregates}", "teacher": "ada"}
            print(json.dumps(event, separators=(",", ":")), file=lines)


def template_of(sender: Sender) -> str:
    return f"{sender.table.replace('.', '_')}_{sender.old_rows}"


def make_template(server: Postgres, sender: Sender, events: Path) -> None:
    name = template_of(sender)
    with session(server.url()) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    sender.fill(server.url(name), events)
    with session(server.url(name)) as cursor:
        cursor.execute("VACUUM ANALYZE")


def start(stack: ExitStack, sender: Sender, urls: dict[str, str]) -> tuple[list[Process], float]:
    """Returns the sender's processes, and the moment that the clock starts."""
    began = time.monotonic()
    processes = [stack.enter_context(running(sender.command, signal.SIGKILL, stdout=subprocess.PIPE,
                                             env=environment(urls | sender.settings)))
                 for _ in range(sender.processes)]
    if sender.is_peer:
        outputs = [process.stdout for process in processes if process.stdout]
        select.select(outputs, [], [], PATIENCE_S)
        began = time.monotonic()
    return processes, began


def await_end(sender: Sender, processes: Sequence[Process], receiver: Process,
              cursor: Cursor) -> float:
    """Returns the moment at which every event was seen to be marked."""
    asked = time.monotonic()

    def has_arrived() -> bool:
        if any(process.poll() is not None for process in [*processes, receiver]):
            raise Failure("it or the receiver ended before the backlog was drained")
        return read_line(receiver, timeout_s=0.5) == "complete"

    def is_marked() -> bool:
        nonlocal asked
        asked = time.monotonic()  # The query sees this moment, however long its scan takes.
        return not column(cursor, f"SELECT 1 FROM {sender.table} WHERE NOT {sender.done} LIMIT 1")

    # The table is left alone until the last event has arrived, since polling it costs.
    wait_until("every event has arrived", has_arrived, pause=lambda _: None)
    wait_until("every event is marked", is_marked)
    return asked


def verify(sender: Sender, events: Path, receiver: Process, cursor: Cursor) -> None:
    counts = receiver.communicate()[0].decode().strip()
    if counts != "0 missing, 0 repeated, 0 unexpected":
        raise Failure(f"the receiver counted {counts}")
    marked, = column(cursor, f"SELECT count(*) FROM {sender.table} WHERE {sender.done}")
    if marked - sender.old_rows != events.read_bytes().count(b"\n"):
        raise Failure(f"{marked - sender.old_rows} rows are marked, and not one for each event")


def time_drain(server: Postgres, sender: Sender, events: Path) -> Sample:
    url = server.url("drain")
    with ExitStack() as stack:
        cursor = stack.enter_context(session(url))
        receiver = stack.enter_context(running([BUILD / "bench/receiver", events], signal.SIGKILL,
                                               stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        if not (port := read_line(receiver)):
            raise Failure("the receiver did not start")
        server_before_s, receiver_before_s = cpu_seconds(server.pid), cpu_seconds(receiver.pid)

        processes, began = start(stack, sender, {"DATABASE_URL": url,
                                                 "WEBHOOK_URL": f"http://127.0.0.1:{port}/"})
        seconds = await_end(sender, processes, receiver, cursor) - began

        sender_s = sum(cpu_seconds(process.pid) for process in processes)
        receiver_s = cpu_seconds(receiver.pid) - receiver_before_s
        for process in processes:
            process.kill()
        # The server learns what its backends used only when they have ended.
        wait_until("its backends have ended", lambda: not column(cursor, OTHER_BACKENDS))
        verify(sender, events, receiver, cursor)
        sample = Sample(seconds, (sender_s, cpu_seconds(server.pid) - server_before_s, receiver_s))
    return sample


def measure(server: Postgres, sender: Sender, events: Path) -> Sample:
    with session(server.url()) as admin:
        # Copying the files ends with a checkpoint, so no drain pays for an earlier one's writes.
        admin.execute(f"CREATE DATABASE drain TEMPLATE {template_of(sender)} STRATEGY file_copy")
        sample = time_drain(server, sender, events)
        admin.execute("DROP DATABASE drain WITH (FORCE)")
    return sample


def report(senders: Sequence[Sender], samples: dict[str, list[Sample]], count: int) -> None:
    rates = {name: [count / each.seconds for each in taken] for name, taken in samples.items()}
    rows = [["", "events/s", f"CPU µs/event: {PARTIES[0]}", *PARTIES[1:]]]
    for name, taken in samples.items():
        cpu_s = [statistics.median(each.cpu_s[i] for each in taken) for i in range(len(PARTIES))]
        rows.append([name, spread(rates[name], 0), *(f"{1e6 * s / count:.0f}" for s in cpu_s)])
    print_table(rows)

    median = {name: statistics.median(taken) for name, taken in rates.items()}
    peers = [sender.name for sender in senders if sender.is_peer]
    if peers:
        fastest = max(peers, key=median.__getitem__)
        print(f"The fastest peer is {fastest}.")
        for name in (name for name in median if name not in peers):
            print(f"{name}: {median[name] / median[fastest]:.2f} times its rate")
    for name in (sender.name for sender in senders if sender.old_rows):
        print(f"{name}: {median[name] / median['relay']:.2f} times the rate with none")


def compare(senders: Sequence[Sender], count: int, aggregates: int, disk: Path,
            repeats: int) -> None:
    print(f"\n== drain: {count:,} events for {min(count, aggregates):,} aggregates, one POST each; "
          f"fsync and synchronous_commit on, on {filesystem_of(disk)}", flush=True)
    for sender in senders:
        if sender.is_peer:
            print(f"{sender.name}:",
                  *(f"{name}={value}" for name, value in sender.settings.items()), flush=True)
    with private_folder(disk) as folder, postgres(folder, POSTGRES_SETTINGS, 16) as server:
        events = folder / "events.jsonl"
        write_events(events, count, aggregates)
        progress("filling the tables")
        for sender in {template_of(sender): sender for sender in senders}.values():
            make_template(server, sender, events)
        samples = interleave({sender.name: partial(measure, server, sender, events)
                              for sender in senders}, repeats)
    report(senders, samples, count)
