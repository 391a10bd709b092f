"""What the manual has its reader do in crashwindow's own checkout."""
import re
import shlex
import socket

from blocks import ROOT, shows
from reader import PASS, commands_in, without_comment

DIFFERS = 1


@shows("flaws.md#Flaws")
def test_a_flaw(reader, blocks):
    commands, = blocks
    reader.enter_checkout()
    assert "caught as expected" in reader.run(commands.take(), PASS, DIFFERS)


@shows("lessons.md#Lessons", "lessons.md#In another language")
def test_lessons(reader, blocks):
    start, check = blocks
    assert "lesson-1-dual-write" in reader.run(start.take())
    reader.run("crashwindow learn start 2 second")
    relay = ROOT / "harness/tests/system/fixtures/lesson_relay.py"
    reader.write("second/relay.py", relay.read_text())
    reader.run("cd second\n" + check.take())


@shows("reference-service.md#Running it")
def test_the_reference_service(reader, blocks):
    commands, = blocks
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    reader.write("servers.yaml", "redis: {}\nrecover_within: 1s\n"
                 "services: {idle: {run: psql -c SELECT && sleep infinity}}")
    with reader.keeping("crashwindow replay servers.yaml clean --keep", PASS) as help:
        postgres, redis = next(help).split()[-1], next(help).split()[-1]
        output = reader.run(
            f"export DATABASE_URL={postgres} PORT={port} "
            f"REDIS_URL=redis://127.0.0.1:{redis}\n"
            "trap 'kill $(jobs -p); wait' EXIT\n" + commands.take() +
            "timeout 60 sh -c 'until practice admin reconcile >log 2>&1; do sleep 0.1; done'\n")
    assert re.search(r'"revision": ?1, ?"teacher": ?"ada"', output)


@shows("installing.md#As a Debian package", "installing.md#With CMake", "examples.md#Examples",
       "examples.md#A job that Procrastinate strands")
def test_what_others_run_has_nothing_else_in_it(reader, blocks):
    reader.enter_checkout()
    for block in blocks:
        reader.run(block.take())


@shows("ci.md#GitHub Actions", "ci.md#GitLab CI")
def test_the_recipes_are_those_that_the_install_test_plays(blocks):
    player = (ROOT / "harness/tests/system/fixtures/play_recipe.py").read_text()
    assert '"docs/ci.md"' in player and "github, gitlab = " in player
    github, gitlab = blocks
    assert "runs-on:" in github.take() and "stage:" in gitlab.take()


@shows("performance.md#Performance")
def test_the_benchmarks_exist(reader, blocks):
    """They take an idle machine and a long time, so only their command lines are tried."""
    commands, = blocks
    for command in commands_in(commands.take()):
        dev, bench, *arguments = shlex.split(without_comment(command))
        assert (dev, bench) == ("./dev", "bench")
        reader.run(shlex.join([str(ROOT / "harness/bench/run"), *arguments, "--help"]))
