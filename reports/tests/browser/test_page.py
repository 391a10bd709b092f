"""report.html, as a reader meets it."""
import json

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import chromium
from conftest import UNRULY_START, run

KILL = "kill@relay:after-publish:plans:1"


def show(browser, folder, **options):
    chromium.show(browser, folder / "report.html", **options)


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)


def click(browser, selector):
    browser.find_element(By.CSS_SELECTOR, selector).click()


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()
    return browser.switch_to.active_element.get_attribute("title")


def painted(browser):
    """Waits for the next frame, and returns the milliseconds since the page began to load."""
    return browser.execute_async_script(
        "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))")


def scenario_in(folder):
    return json.loads((folder / "report.json").read_text())["scenarios"][0]


def test_the_top_has_the_verdict_and_the_counts_side_by_side(browser, failed):
    show(browser, failed)
    counts = scenario_in(failed)["counts"]["notified"]
    assert texts(browser, ".verdict .badge") == ["fail"]
    names = ("attempts", "duplicate_attempts", "duplicate_effects", "lost")
    assert texts(browser, ".tile .value")[:4] == [str(counts[name]) for name in names]
    tiles = browser.find_elements(By.CSS_SELECTOR, ".tile")
    assert len(tiles) == 5 and len({tile.location["y"] for tile in tiles}) == 1


def test_a_violation_has_its_diagram_the_clean_run_and_the_evidence(browser, failed):
    show(browser, failed)
    violation = scenario_in(failed)["violations"][0]
    assert texts(browser, ".violation figcaption") == ["What happened", "The clean run"]
    assert texts(browser, ".violation .lifelines") == ["clientapirelayconsumerpostgresredis"] * 2
    for marked in (".fault", ".restart", ".time", ".offending", ".finding", ".window"):
        assert texts(browser, f".violation li{marked}"), marked
    assert "consumer to postgres: commit notifications" in texts(browser, ".offending")[0]
    assert texts(browser, ".witnesses li") == violation["witnesses"]
    assert texts(browser, ".replay code") == [violation["replay"]]
    assert "did not recognise the repeat" in texts(browser, ".violation")[0]


def test_each_cell_opens_its_own_trial(browser, failed):
    show(browser, failed)
    opened = browser.execute_script("""
        return [...document.querySelectorAll('td button')].map(cell => {
            cell.click();
            const text = selector => document.querySelector('dialog[open] ' + selector).textContent;
            return [text('.replay code').split(' ').pop(), text('.badge'), text('li.fault b')];
        })""")
    trials = scenario_in(failed)["trial_summaries"][1:]
    assert sorted(opened) == sorted([t["schedule"], t["verdict"], "KILLED"] for t in trials)


def test_a_trial_has_an_address_and_leads_to_its_violation(browser, failed):
    violations = scenario_in(failed)["violations"]
    show(browser, failed, fragment=f"#0/{violations[-1]['schedule']}")
    click(browser, "dialog[open] .notice button")
    assert not texts(browser, "dialog[open]")
    assert browser.execute_script(
        "return document.activeElement.closest('[open]').id") == f"violation-{len(violations) - 1}"


def test_the_keyboard_reaches_a_trial_and_comes_back(browser, passed):
    show(browser, passed)
    assert texts(browser, ".verdict .badge") == ["pass"]
    first = press(browser, Keys.TAB, Keys.TAB)
    rows = texts(browser, ".map tbody th")
    row = next(index for index, name in enumerate(rows) if name.startswith("api before reply"))
    cell = press(browser, *[Keys.DOWN] * row)
    assert cell == "kill@api:before-reply:save:1: passed" != first
    assert press(browser, Keys.RIGHT) == "kill.abandon@api:before-reply:save:1: passed"
    assert press(browser, Keys.HOME) == cell
    press(browser, Keys.ENTER)
    assert texts(browser, "dialog[open] .replay code")[0].endswith("kill@api:before-reply:save:1")
    assert press(browser, Keys.ESCAPE) == cell
    assert not texts(browser, "dialog[open]")


@pytest.mark.parametrize("fragment", ["", f"#0/{KILL}"])
def test_nothing_runs_off_a_narrow_screen(browser, failed, fragment):
    show(browser, failed, width=360, fragment=fragment)
    assert len(texts(browser, "dialog[open]")) == bool(fragment)
    assert browser.execute_script("""
        return [...document.querySelectorAll('html, dialog, .card, .tile, .sequence li')]
            .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.className)""") == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_stands_out_in_both_schemes(browser, failed, scheme):
    """4.5 is the contrast that WCAG asks of small text."""
    show(browser, failed, scheme=scheme)
    page, least = browser.execute_script("""
        const light = colour => colour.match(/[\\d.]+/g).slice(0, 3)
            .map(c => ((c / 255 + 0.055) / 1.055) ** 2.4)
            .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
        const ground = e => getComputedStyle(e).backgroundColor.startsWith('rgba')
            ? ground(e.parentElement) : light(getComputedStyle(e).backgroundColor);
        const contrast = e =>
            Math.exp(Math.abs(Math.log(light(getComputedStyle(e).color) / ground(e))));
        return [ground(document.body), Math.min(...[...document.querySelectorAll('.page *')]
            .filter(e => e.textContent).map(contrast))]""")
    assert (page > 0.5) == (scheme == "light")
    assert least >= 4.5


def test_unruly_text_stays_text(browser, unruly):
    show(browser, unruly)
    click(browser, ".logs summary")
    painted(browser)
    assert not texts(browser, "img, br, script")
    for place in ("h1", ".title h2", ".sequence", ".witnesses", ".logs pre"):
        assert UNRULY_START in texts(browser, place)[0], place
    page = texts(browser, "body")[0]
    assert "\ufffd" in page and not set(page) & set("\x00\x07\x1b\u202e")


def test_without_scripts_it_has_the_terminals_text(browser, unruly):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    show(browser, unruly)
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert f"FAIL  {UNRULY_START}: rows" in texts(browser, "#plain")[0]
    assert not texts(browser, "img")


def test_a_lone_shard_does_not_look_like_a_pass(browser, tmp_path_factory):
    show(browser, run(tmp_path_factory, 0, "--shard", "1/9", "scenarios/practice/one-plan.yaml"))
    assert texts(browser, ".verdict .badge") == ["partial"]


def test_the_worst_of_several_scenarios_comes_first(browser, failed, passed, redrawn):
    show(browser, redrawn(failed, 1, lambda r: r["scenarios"].insert(0, scenario_in(passed))))
    assert texts(browser, "nav b") == ["no-inbox", "one-plan"]
    assert texts(browser, ".title h2") == ["no-inbox"]
    click(browser, "nav li:last-child a")
    painted(browser)
    assert texts(browser, ".title h2") == ["one-plan"]


def test_a_contracts_cases_are_a_table(browser, passed, redrawn):
    row = {"check": "keys", "profile": "ietf", "name": "replay", "required": "the first answer",
           "observed": "<b>201</b>", "status": "warn", "faulted_trials": 3}
    show(browser, redrawn(passed, 0, lambda r: r["scenarios"][0].update(cases=[row])))
    cells = texts(browser, ".rows td")
    assert cells[:5] == ["warn", "replay", "the first answer", "<b>201</b>", "3"]


@pytest.mark.parametrize("prefix", ["", KILL + ","])
def test_fifty_thousand_trials_are_small_and_open_quickly(browser, failed, redrawn, prefix):
    def multiply(report):
        scenario = report["scenarios"][0]
        trials = scenario["trial_summaries"]
        real = trials[1:]
        for n in range(len(trials), 50_000):
            model = real[n % len(real)]
            schedule = f"{prefix}{model['schedule'].rsplit(':', 1)[0]}:{n}"
            story = model["story"] if n < 2000 else ""
            trials.append({**model, "schedule": schedule, "story": story})
        scenario["trials"] = len(trials)

    folder = redrawn(failed, 1, multiply)
    size = (folder / "report.html").stat().st_size
    show(browser, folder, fragment=f"#0/{KILL}")
    painted_ms = painted(browser)
    print(f"{size} bytes, painted after {painted_ms:.0f} ms")
    assert size < 5_000_000 and painted_ms < 2000

    place = "dialog" if prefix else "main"
    if not prefix:
        press(browser, Keys.ESCAPE)
    rows = len(texts(browser, f"{place} .map tbody tr"))
    click(browser, f"{place} .more")
    assert len(texts(browser, f"{place} .map tbody tr")) == 2 * rows
