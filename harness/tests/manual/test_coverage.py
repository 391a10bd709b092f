"""Nothing that the manual shows goes untested, and nothing that it links is missing."""
import re

import test_checkout  # noqa: F401
import test_commands  # noqa: F401
import test_scenarios  # noqa: F401
from blocks import ROOT, SECTIONS, TESTED
from elsewhere import ELSEWHERE


def test_every_block_has_a_test():
    assert set(SECTIONS) == TESTED


def test_what_is_left_to_others_is_shown_and_is_run_there():
    shown = "".join(block.source for blocks in SECTIONS.values() for block in blocks)
    for command, (file, words) in ELSEWHERE.items():
        assert command in shown
        assert words in (ROOT / file).read_text(), f"{file} no longer runs {command}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name} links {file}"
            assert not anchor or anchor in anchors(target), f"{page.name} links {file}#{anchor}"
