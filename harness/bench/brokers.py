"""How long a kill trial of the reference takes on RabbitMQ and on Kafka."""
import os
import statistics
from functools import partial

from figures import interleave, print_table, spread
from programs import ROOT
from servers import fastest_place
from trials import run_crashwindow

TARGETS_S = {"rabbitmq": 0.3, "kafka": 2.0}


def compare(repeats: int) -> None:
    print("\n== brokers: kill trials of scenarios/brokers/*/one-plan.yaml, in one lane", flush=True)
    settings = {name: os.environ.get(name, "") for name in ("KAFKA_HOME", "JAVA_HOME")}
    samples = interleave({
        broker: partial(run_crashwindow, fastest_place(), 1, settings=settings,
                        scenario=ROOT / "scenarios/brokers" / broker / "one-plan.yaml")
        for broker in TARGETS_S}, repeats)
    rows = [("", "kills", "median trial, s", "target, s", "whole command, s")]
    for broker, taken in samples.items():
        kills = [[s for schedule, s in each.trial_s.items() if schedule] for each in taken]
        medians = [statistics.median(seconds) for seconds in kills]
        rows.append((broker, str(len(kills[0])), spread(medians, 3), str(TARGETS_S[broker]),
                     spread([each.command_s for each in taken], 1)))
    print_table(rows)
