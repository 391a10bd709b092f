"""Remakes the README's picture, docs/report.png, from a real run."""
import subprocess
import tempfile
from pathlib import Path

from selenium.webdriver.common.by import By

import chromium
from conftest import ROOT, crashwindow

with tempfile.TemporaryDirectory() as folder:
    crashwindow(1, "run", "--jobs", "1", "--faults", "kill", "--out", folder,
                "scenarios/examples/python-outbox/broken.yaml")
    with chromium.start() as browser:
        page = Path(folder) / "report.html"
        chromium.show(browser, page, width=1040)
        diagrams = browser.find_element(By.CSS_SELECTOR, ".pair").rect
        height = diagrams["y"] + diagrams["height"]
        chromium.show(browser, page, width=1040, height=int(height) + 10)
        picture = browser.get_screenshot_as_png()
small = subprocess.run(["pngquant", "--nofs", "--strip", "64", "-"], input=picture, check=True,
                       stdout=subprocess.PIPE)
(ROOT / "docs/report.png").write_bytes(small.stdout)
