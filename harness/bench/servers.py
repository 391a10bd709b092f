"""Private PostgreSQL and Redis servers, which last as long as a `with` block."""
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg2
import psycopg2.extensions

from programs import CORES, Command, Failure, environment, run, running, wait_until

Cursor = psycopg2.extensions.cursor


@dataclass(frozen=True)
class Postgres:
    folder: Path
    pid: int
    port: int

    def url(self, database: str = "postgres") -> str:
        port = f"&port={self.port}" if self.port else ""
        return f"postgresql://postgres@/{database}?host={quote(str(self.folder))}{port}"


@contextmanager
def private_folder(parent: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="bench-", dir=parent) as folder:
        os.chmod(folder, 0o711)  # PostgreSQL may run as another user.
        yield Path(folder)


def fastest_place() -> Path:
    """Memory, if there is room: on a disk, TRUNCATE would slow the baseline down."""
    memory = Path("/dev/shm")
    usable = (os.access(memory, os.W_OK) and not os.statvfs(memory).f_flag & os.ST_NOEXEC
              and shutil.disk_usage(memory).free > CORES * 2**28)
    return memory if usable else Path(tempfile.gettempdir())


def postgres_program(name: str) -> Path:
    """From the installation that crashwindow would choose."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().with_name(name)
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"),
                    key=lambda path: float(path.parts[-3]))
    if not debian:
        raise Failure("PostgreSQL is not installed. On Debian: apt install postgresql")
    return debian[-1]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def session(url: str) -> Iterator[Cursor]:
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        yield connection.cursor()


def column(cursor: Cursor, query: str) -> list[Any]:
    cursor.execute(query)
    return [row[0] for row in cursor.fetchall()]


def answers(url: str) -> bool:
    try:
        with session(url):
            return True
    except psycopg2.OperationalError:
        return False


@contextmanager
def serving(command: Command, folder: Path, ready: Callable[[int], bool],
            **options: Any) -> Iterator[int]:
    log = folder / "server.log"
    with log.open("w") as output, running(command, stdout=output, stderr=subprocess.STDOUT,
                                          **options) as server:
        wait_until(f"{command[0]} answers", lambda: server.poll() is not None or ready(server.pid))
        if server.returncode is not None:
            raise Failure(f"{command[0]} did not start:\n{log.read_text()}")
        yield server.pid


@contextmanager
def postgres(parent: Path, settings: Mapping[str, str], wal_segment_mb: int,
             port: int = 0) -> Iterator[Postgres]:
    """On a Unix socket, and with `port` on the loopback too, for drivers that know only TCP."""
    with private_folder(parent) as folder:
        options: dict[str, Any] = {"cwd": folder, "env": environment({})}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        folder.chmod(0o700)  # The socket asks for no password.
        run([postgres_program("initdb"), "--auth=trust", "--username=postgres", "--no-sync",
             "--encoding=UTF8", "--locale=C.UTF-8", f"--wal-segsize={wal_segment_mb}", "data"],
            **options)
        command: Command = [postgres_program("postgres"), "-D", "data", "-k", folder,
                            *(["-h", "127.0.0.1", "-p", str(port)] if port else ["-h", ""]),
                            *(f"--{name}={value}" for name, value in settings.items())]
        with serving(command, folder, lambda pid: answers(Postgres(folder, pid, port).url()),
                     stop=signal.SIGQUIT, **options) as pid:
            yield Postgres(folder, pid, port)


@contextmanager
def redis(parent: Path) -> Iterator[int]:
    """Gives the port."""
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with private_folder(parent) as folder, serving(command, folder, lambda _: accepts(port),
                                                   stop=signal.SIGKILL, cwd=folder):
        yield port
