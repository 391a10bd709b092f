"""One browser, and the reports of a few real runs."""
import json
import os
import subprocess
from pathlib import Path

import pytest

import chromium

ROOT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("BIN_DIR", ROOT / "build/bin"))

# Markup of HTML, XML, Markdown and Mermaid; control bytes; a mark that reverses text.
UNRULY = ("</script><img src=x onerror=alert(1)>]]> `|%%{init:{}}%% $$x$$ #35; end;<br>"
          "\x1b[2J\x07\u202e\n```")
UNRULY_START = UNRULY[:37]


def crashwindow(status, *arguments):
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
    done = subprocess.run([BIN / "crashwindow", *arguments], env=environment, cwd=ROOT,
                          capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr


def run(factory, status, *arguments):
    out = factory.mktemp("report")
    crashwindow(status, "run", "--jobs", "1", "--faults", "kill", "--out", out, *arguments)
    return out


@pytest.fixture(scope="session")
def session_browser():
    browser = chromium.start()
    yield browser
    browser.quit()


@pytest.fixture
def browser(session_browser):
    """A script's error, and anything that the page's policy refused, fails the test."""
    yield session_browser
    assert session_browser.get_log("browser") == []


@pytest.fixture(scope="session")
def passed(tmp_path_factory):
    return run(tmp_path_factory, 0, "scenarios/practice/one-plan.yaml")


@pytest.fixture(scope="session")
def failed(tmp_path_factory):
    return run(tmp_path_factory, 1, "--no-expect", "scenarios/flaws/no-inbox")


@pytest.fixture(scope="session")
def unruly(tmp_path_factory):
    """The text is in names, SQL, a payload and its rows. Logs and payloads add bytes that are not
    UTF-8."""
    folder = tmp_path_factory.mktemp("unruly")
    (folder / "bytes").write_bytes(UNRULY.encode() + b"\xff\x00\xc3")
    scenario = {
        "name": UNRULY_START,
        "redis": {},
        "services": {"worker": {"run": "cat bytes; redis-cli -u $REDIS_URL -x "
                                       f"rpush '{UNRULY}' <bytes 2>&-; sleep 100000"}},
        "workload": [{"sql": f"SELECT '{UNRULY[start:]}'"} for start in (0, 36)],
        "checks": {"rows": {"none": f"SELECT '{UNRULY}'"}},
        "recover_within": "5s",
    }
    file = folder / "<b>&'.yaml"
    file.write_text(json.dumps(scenario))
    return run(tmp_path_factory, 1, file)


@pytest.fixture
def redrawn(tmp_path):
    """Renders a changed copy of a folder's report.json."""
    def redraw(folder, status, change):
        report = json.loads((folder / "report.json").read_text())
        change(report)
        (tmp_path / "changed.json").write_text(json.dumps(report))
        crashwindow(status, "report", "--out", tmp_path, tmp_path / "changed.json")
        return tmp_path
    return redraw
