"""Trials per second: crashwindow against the pytest rig in baseline/, on the same kills."""
import json
import re
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from figures import filesystem_of, interleave, print_table, spread, version_in
from programs import CORES, CRASHWINDOW, HERE, PRACTICE, ROOT, Command, Failure, environment, run
from servers import fastest_place, private_folder

SCENARIO = "scenarios/practice/one-plan.yaml"

# Without a proxy, the baseline can die only at a named point. The first match is the nearest.
NEAREST_POINTS = [
    (r"@api:before-commit", "api/before-commit"),
    (r"@api:", "api/after-commit"),
    (r"@relay:after-publish", "relay/after-publish"),
    (r"@relay:\w+-commit", "relay/before-mark"),
    (r"@relay:", "relay/before-publish"),
    # The consumer holds no lease at these, so they must not cost the baseline one.
    (r"@consumer:(\w+-write|after-ack)", "relay/before-publish"),
    (r"@consumer:(\w+-deliver|before-commit)", "consumer/before-commit"),
    (r"@consumer:", "consumer/before-ack"),
]


@dataclass(frozen=True)
class Sample:
    lanes: int
    command_s: float
    trial_s: dict[str, float]  # By schedule: from the reset until the services have ended.

    def rate(self) -> float:
        """Leaves out the clean run, which crashwindow makes with the other lanes idle."""
        return self.lanes / statistics.mean(s for schedule, s in self.trial_s.items() if schedule)


def nearest_point(schedule: str) -> str | None:
    if not schedule:
        return None
    if named := re.search(r"-point:([^:]+)", schedule):
        return named[1]
    for pattern, point in NEAREST_POINTS:
        if re.search(pattern, schedule):
            return point
    raise Failure(f"the baseline has no point for {schedule}")


def timed(command: Command, settings: dict[str, object]) -> float:
    began = time.monotonic()
    run(command, cwd=ROOT, env=environment(settings))
    return time.monotonic() - began


def run_crashwindow(parent: Path, lanes: int, *options: str, scenario: Path = Path(SCENARIO),
                    settings: Mapping[str, object] | None = None) -> Sample:
    with private_folder(parent) as folder:
        seconds = timed([CRASHWINDOW, "run", "--faults", "kill", "--jobs", str(lanes), "--out",
                         folder / "out", *options, scenario],
                        {"TMPDIR": folder, **(settings or {})})
        result, = json.loads((folder / "out/report.json").read_text())["scenarios"]
    trials = result["trial_summaries"]
    for trial in trials:
        if trial["verdict"] != "pass" or not trial.get("reached"):
            raise Failure(f"a trial missed its window or did not pass: {trial}")
    return Sample(lanes, seconds, {trial["schedule"]: trial["seconds"] for trial in trials})


def run_pytest(parent: Path, schedules: Sequence[str], *options: str) -> Sample:
    kills = [{"name": schedule, "point": nearest_point(schedule), "abandon": ".abandon" in schedule}
             for schedule in schedules]
    with private_folder(parent) as folder:
        (folder / "kills.json").write_text(json.dumps(kills))
        seconds = timed([sys.executable, "-m", "pytest", HERE / "baseline", "-p", "xdist.plugin",
                         f"-n{CORES}", f"--practice={PRACTICE}", f"--folder={folder}", *options],
                        {"TMPDIR": folder, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1})
        lines = (folder / "seconds.jsonl").read_text().splitlines()
    return Sample(CORES, seconds, dict(map(json.loads, lines)))


def verify(name: str, sample: Sample, schedules: Sequence[str]) -> None:
    if different := set(sample.trial_s) ^ set(schedules):
        raise Failure(f"{name} did not run the same trials: {sorted(different)}")
    if sum(sample.trial_s.values()) > sample.lanes * sample.command_s:
        raise Failure(f"{name} reports more time in its trials than its lanes had")


def report(samples: dict[str, list[Sample]]) -> None:
    rates = {name: [each.rate() for each in taken] for name, taken in samples.items()}
    times = {name: [each.command_s for each in taken] for name, taken in samples.items()}
    print_table([("", "trials/s", "whole command, s"),
                 *((name, spread(rates[name], 1), spread(times[name], 2)) for name in samples)])
    for other in list(samples)[1:]:
        rate, seconds = (statistics.median(figure["crashwindow"]) / statistics.median(figure[other])
                         for figure in (rates, times))
        print(f"Against {other}: {rate:.2f} times the rate, in {seconds:.2f} of the time")


def compare(repeats: int) -> None:
    parent = fastest_place()
    # These two runs also warm the caches, and are not counted.
    schedules = list(run_crashwindow(parent, CORES).trial_s)
    run_pytest(parent, schedules[:CORES])
    print(f"\n== trials: {SCENARIO}, the clean run and {len(schedules) - 1} kills\n"
          f"Redis {version_in(run(['redis-server', '--version']))}, pytest {version('pytest')}, "
          f"xdist {version('pytest-xdist')}; files on {filesystem_of(parent)}", flush=True)
    contenders: dict[str, Callable[[], Sample]] = {
        "crashwindow": partial(run_crashwindow, parent, CORES),
        "pytest, 1 s leases": partial(run_pytest, parent, schedules),
        "pytest, leases ended by hand": partial(run_pytest, parent, schedules, "--end-leases"),
        "crashwindow --jobs 1": partial(run_crashwindow, parent, 1),
        "crashwindow --cold": partial(run_crashwindow, parent, CORES, "--cold"),
    }
    samples = interleave(contenders, repeats)
    for name, taken in samples.items():
        for sample in taken:
            verify(name, sample, schedules)
    report(samples)
