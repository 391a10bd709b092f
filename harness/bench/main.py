"""Measures crashwindow against a pytest rig (trials) and pytest-obligation (obligation), on large
inputs (scale) and against the examples' start-ups (startups), its kill trials on RabbitMQ and
Kafka (brokers), and the reference relay against pg-boss and River (drain). With no name it does
all. Run it on an idle machine."""
import argparse
import signal
import sys
from pathlib import Path

import brokers
import drain
import figures
import obligation
import scale
import senders
import startups
import trials
from programs import PRACTICE, Failure

NAMES = ["trials", "obligation", "scale", "startups", "brokers", "drain"]


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'must be a whole number from 1, not "{text}"')
    return int(text)


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f'"{text}" is not a folder')
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("name", nargs="?", choices=NAMES)
    parser.add_argument("--repeats", type=count, metavar="N",
                        help="rounds of measurement (5 for trials and obligation, 1 for scale, "
                             "3 for the others)")
    parser.add_argument_group("scale").add_argument(
        "--case", action="append", choices=scale.CASES, help="only this input; may be repeated")
    group = parser.add_argument_group("drain")
    for option, default, meaning in [("--events", 100_000, "size of the backlog"),
                                     ("--aggregates", 10_000, "students that the events are for"),
                                     ("--published", 1_000_000, "old rows in the large table")]:
        group.add_argument(option, type=count, metavar="N", default=default,
                           help=f"{meaning} ({default})")
    group.add_argument("--disk", type=folder, metavar="DIR", default="/var/tmp",
                       help="where the database goes; it needs 2 GB (/var/tmp)")
    group.add_argument("--no-peers", action="store_true",
                       help="measure only the relay, which needs neither Node.js nor Go")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if not PRACTICE.exists():
        raise Failure("the programs are not built: run ./dev bench")
    names = [arguments.name] if arguments.name else NAMES
    # First what can be refused, so that no one learns of it after minutes.
    if "drain" in names:
        drain.require_disk(arguments.disk)
        chosen = senders.choose(arguments.published, with_peers=not arguments.no_peers)
    figures.print_machine()
    if "trials" in names:
        trials.compare(arguments.repeats or 5)
    if "obligation" in names:
        obligation.compare(arguments.repeats or 5)
    if "scale" in names:
        scale.compare(arguments.case or list(scale.CASES), arguments.repeats or 1)
    if "startups" in names:
        startups.compare(arguments.repeats or 3)
    if "brokers" in names:
        brokers.compare(arguments.repeats or 3)
    if "drain" in names:
        drain.compare(chosen, arguments.events, arguments.aggregates, arguments.disk,
                      arguments.repeats or 3)


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)  # Unwinding removes the servers.
    try:
        main()
    except Failure as failure:
        sys.exit(f"bench: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
