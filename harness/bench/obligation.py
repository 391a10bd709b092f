"""crashwindow against pytest-obligation, on the Python service in orders/, which both can test."""
import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from figures import interleave, print_table, progress, spread
from programs import BUILD, CORES, HERE, Failure, run
from servers import Postgres, fastest_place, postgres, private_folder, session
from trials import run_crashwindow, timed

SERVICE = HERE / "orders"
VENV = BUILD / "bench/obligation"
FIRST_ON_PATH = {"PATH": f"{VENV / 'bin'}:{os.environ['PATH']}"}


@dataclass(frozen=True)
class Sample:
    deaths: int
    rate: float
    command_s: float


def install() -> str:
    wanted, installed = SERVICE / "requirements.txt", VENV / "installed.txt"
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        progress("installing pytest-obligation")
        run([sys.executable, "-m", "venv", "--clear", VENV])
        run([VENV / "bin/pip", "install", "--requirement", wanted])
        shutil.copy(wanted, installed)
    return ", ".join(line.replace("==", " ") for line in wanted.read_text().splitlines()
                     if line.startswith(("pytest-obligation=", "Django=")))


def ours(lanes: int, flaw: str = "") -> Sample:
    sample = run_crashwindow(fastest_place(), lanes, scenario=SERVICE / "scenario.yaml",
                             settings=FIRST_ON_PATH | {"FLAW": flaw})
    return Sample(len(sample.trial_s) - 1, sample.rate(), sample.command_s)


def theirs(server: Postgres, flaw: str = "") -> Sample:
    with private_folder(fastest_place()) as folder:
        seconds = timed([VENV / "bin/python", "-B", "-m", "pytest", "-p", "no:cacheprovider",
                         "-p", "no:django", SERVICE],
                        {"PGHOST": server.folder, "PGUSER": "postgres", "PGDATABASE": "postgres",
                         "RESULT": folder / "result.json", "FLAW": flaw})
        return Sample(**json.loads((folder / "result.json").read_text()), command_s=seconds)


def require_caught(name: str, with_flaw: Callable[[], Sample], words: str) -> None:
    """A figure means nothing for a test that could not fail."""
    try:
        with_flaw()
    except Failure as failure:
        if words in str(failure):
            return
        raise
    raise Failure(f"{name} passed a relay that marks before it sends")


def compare(repeats: int) -> None:
    print(f"\n== obligation: {install()}; its PostgreSQL is up before it starts", flush=True)
    with postgres(fastest_place(), {"fsync": "off", "full_page_writes": "off"}, 1) as server:
        with session(server.url()) as cursor:
            cursor.execute((SERVICE / "schema.sql").read_text())
        require_caught("crashwindow", partial(ours, CORES, "yes"), "o1 was lost")
        require_caught("pytest-obligation", partial(theirs, server, "yes"), "HistoriesDiverged")
        contenders: dict[str, Callable[[], Sample]] = {
            "crashwindow": partial(ours, CORES),
            "crashwindow --jobs 1": partial(ours, 1),
            "pytest-obligation": partial(theirs, server),
        }
        samples = interleave(contenders, repeats)
    print_table([("", "deaths", "trials/s", "whole command, s"),
                 *((name, str(taken[0].deaths), spread([each.rate for each in taken], 1),
                    spread([each.command_s for each in taken], 2))
                   for name, taken in samples.items())])
    print("Both catch a relay that marks before it sends.")
