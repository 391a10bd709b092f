"""A reader of the manual, who types its commands in a copy of project/."""
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml

from blocks import ROOT
from elsewhere import ELSEWHERE

PASS, FAILED, MISTAKE = 0, 1, 2
HANG_SECONDS = 300


def commands_in(script):
    """Whole commands, as the shell would take them."""
    command = ""
    for line in script.splitlines(keepends=True):
        command += line
        if line.strip() and not line.endswith("\\\n") and subprocess.run(
                ["bash", "-n", "-c", command], stderr=subprocess.DEVNULL).returncode == 0:
            yield command.strip()
            command = ""
    assert not command.strip(), f"this is no whole command: {command}"


def without_comment(command):
    return re.sub(r"\s+# .*", "", command)


class Reader:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(Path(__file__).parent / "project", folder, dirs_exist_ok=True)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def join(self, name, *parts):
        """Writes a scenario. A later part replaces the top-level keys of an earlier one."""
        keys = {}
        for part in parts:
            keys |= yaml.safe_load(part)
        self.write(name, yaml.safe_dump(keys, sort_keys=False))

    def run(self, script, *statuses):
        """Types a script into one shell, less what elsewhere.py accounts for. Its commands must end
        with these statuses, or else all with 0. Returns what they printed."""
        commands = [c for c in commands_in(script) if without_comment(c) not in ELSEWHERE]
        log = self.folder / "statuses"
        log.write_text("")
        noted = "".join(f"{command}\necho $? >>'{log}'\n" for command in commands)
        output = subprocess.run(["bash", "-c", noted], cwd=self.folder, timeout=HANG_SECONDS,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, text=True).stdout
        got = [int(status) for status in log.read_text().split()]
        assert got == list(statuses or [PASS] * len(commands)), f"{script}\n{output}"
        return output

    def try_clean(self, *parts):
        """Joins a scenario, whose clean run must pass. Returns its timeline."""
        self.join("joined.yaml", *parts)
        return " ".join(self.run("crashwindow replay joined.yaml clean").split())

    @contextmanager
    def keeping(self, command, status):
        """Runs a `replay --keep` until the end of the block. Gives its words on how to connect."""
        with subprocess.Popen(["bash", "-c", f"exec {command}"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE) as process:
            try:
                assert any("until Ctrl-C" in line for line in process.stdout)
                yield process.stdout
            finally:
                process.send_signal(signal.SIGINT)
            assert process.wait(HANG_SECONDS) == status

    def enter_checkout(self):
        for name in ["build", "harness", "scenarios", "src"]:
            (self.folder / name).symlink_to(ROOT / name)
