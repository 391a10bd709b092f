"""Debian's Chromium, headless, with no network."""
import os
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service


def start() -> Chrome:
    os.environ["no_proxy"] = "localhost,127.0.0.1"
    options = ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",  # The sandbox refuses to run as root.
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--hide-scrollbars",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return Chrome(service=Service("/usr/bin/chromedriver"), options=options)


def show(browser: Chrome, page: Path, width: int = 1280, height: int = 900,
         scheme: str = "light", fragment: str = "") -> None:
    browser.get("about:blank")
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
        "features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.get(page.as_uri() + fragment)
