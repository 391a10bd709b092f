"""Running the programs that a benchmark needs, and ending them whatever happens."""
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"
CRASHWINDOW = BUILD / "bin/crashwindow"
PRACTICE = BUILD / "bin/practice"
CORES = len(os.sched_getaffinity(0))
PATIENCE_S = 300
POLL_S = 0.01

Command = Sequence[str | Path]
Process = subprocess.Popen[bytes]


class Failure(Exception):
    """No figure can be given, and the message says why."""


def environment(settings: Mapping[str, object]) -> dict[str, str]:
    """Inherits little: a PGHOST, a proxy or a RELAY_BATCH would change what is measured."""
    inherited = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "LANG": "C.UTF-8"}
    return inherited | {name: str(value) for name, value in settings.items()}


@contextmanager
def running(command: Command, stop: int = signal.SIGINT, **options: Any) -> Iterator[Process]:
    options.setdefault("stdin", subprocess.DEVNULL)
    # Unbuffered, so that select() knows of every line that is still unread.
    with subprocess.Popen(command, bufsize=0, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            for number in (stop, signal.SIGKILL):
                if process.poll() is None:
                    os.killpg(process.pid, number)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(20)


def run(command: Command, **options: Any) -> str:
    """Returns what the command printed, which must succeed."""
    words = " ".join(map(str, command))
    try:
        with running(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                     **options) as process:
            output = process.communicate(timeout=PATIENCE_S)[0].decode(errors="replace").strip()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(f"{words}: {error}") from error
    if process.returncode != 0:
        raise Failure(f"{words} ended with status {process.returncode}:\n{output}")
    return output


def read_line(process: Process, timeout_s: float = PATIENCE_S) -> str:
    """Returns "" if none comes in time."""
    assert process.stdout
    ready = select.select([process.stdout], [], [], timeout_s)[0]
    return process.stdout.readline().decode().strip() if ready else ""


def wait_until(what: str, condition: Callable[[], object],
               pause: Callable[[float], None] = time.sleep) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE_S} s in vain until {what}")
        pause(POLL_S)


def cpu_seconds(pid: int) -> float:
    """Of a process and of the children that it has reaped."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
