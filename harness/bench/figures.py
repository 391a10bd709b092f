"""Taking repeated measurements, and printing them with what they were taken on."""
import os
import platform
import re
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from programs import CORES, ROOT, Failure, run
from servers import postgres_program

Sample = TypeVar("Sample")


def progress(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)


def interleave(contenders: Mapping[str, Callable[[], Sample]],
               repeats: int) -> dict[str, list[Sample]]:
    """Each round starts one contender later, so that a machine's drift favours none."""
    names = list(contenders)
    samples: dict[str, list[Sample]] = {name: [] for name in names}
    for repeat in range(repeats):
        progress(f"round {repeat + 1} of {repeats}")
        first = repeat % len(names)
        for name in names[first:] + names[:first]:
            try:
                samples[name].append(contenders[name]())
            except Failure as failure:
                raise Failure(f"{name}: {failure}") from failure
    return samples


def spread(values: Sequence[float], decimals: int) -> str:
    median, low, high = (f"{value:,.{decimals}f}"
                         for value in (statistics.median(values), min(values), max(values)))
    return f"{median} ({low} to {high})"


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    print()
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="   ")
    print()


def version_in(text: str) -> str:
    found = re.search(r"\d+(\.\d+)+", text)
    return found[0] if found else "of unknown version"


def filesystem_of(folder: Path) -> str:
    return run(["df", "--output=fstype", folder]).split()[-1]


def print_machine() -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    try:
        commit = run(["git", "describe", "--always", "--dirty"], cwd=ROOT)
    except Failure:
        commit = "unknown"
    print(f"{CORES} cores of {model[1] if model else platform.machine()}, {memory_gib:.0f} GiB, "
          f"Linux {version_in(platform.release())}; load {os.getloadavg()[0]:.1f} at the start")
    print(f"Commit {commit}, PostgreSQL {version_in(run([postgres_program('postgres'), '-V']))}")
    print("Each figure is the median of interleaved repeats (lowest to highest).")
