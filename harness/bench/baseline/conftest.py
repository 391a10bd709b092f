"""The baseline: crash tests for the reference service, as one writes them without crashwindow."""
import json
import random
import time
from pathlib import Path

import pytest

# crashwindow's own, so that neither pays for durability.
POSTGRES_SETTINGS = {
    "fsync": "off", "full_page_writes": "off", "shared_buffers": "32MB", "autovacuum": "off",
    "checkpoint_timeout": "1d", "bgwriter_delay": "10s", "jit": "off",
}


def pytest_addoption(parser):
    parser.addoption("--practice", help="the program to test")
    parser.addoption("--folder", help="holds kills.json, and gets the servers and seconds.jsonl")
    parser.addoption("--end-leases", action="store_true",
                     help="backdate a dead consumer's leases in Redis, and wait for none")


def pytest_generate_tests(metafunc):
    kills = json.loads(Path(metafunc.config.option.folder, "kills.json").read_text())
    random.Random(0).shuffle(kills)  # Spreads the waits for a lease over the workers.
    metafunc.parametrize("kill", kills, ids=lambda kill: kill["name"] or "clean")


@pytest.fixture(scope="session")
def rig(pytestconfig):
    # Imported here, since xdist's controller would load the clients for nothing.
    import servers
    from rig import Rig

    option = pytestconfig.option
    folder = Path(option.folder)
    with (servers.redis(folder) as redis_port,
          servers.postgres(folder, POSTGRES_SETTINGS, wal_segment_mb=1) as postgres,
          servers.session(postgres.url()) as cursor):
        yield Rig(option.practice, postgres.url(), cursor, redis_port, option.end_leases)


@pytest.fixture
def system(rig, kill, pytestconfig):
    began = time.monotonic()
    try:
        rig.reset()
        rig.start(kill["point"])
        yield rig
    finally:
        rig.stop()
    seconds = time.monotonic() - began
    with Path(pytestconfig.option.folder, "seconds.jsonl").open("a") as results:
        print(json.dumps([kill["name"], seconds]), file=results)
