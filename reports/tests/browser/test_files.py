"""summary.md and junit.xml, read by the real parsers."""
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from conftest import UNRULY_START


@pytest.fixture(scope="session")
def mermaid(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mermaid")
    for file in Path(__file__).parent.glob("package*.json"):
        shutil.copy(file, folder)
    subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit"], cwd=folder, check=True)
    page = folder / "mermaid.html"
    page.write_text('<!DOCTYPE html><meta charset="utf-8"><body>'
                    '<script src="node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js"></script>')
    return page


def drawn_texts(browser, mermaid, folder):
    """Of the summary's first diagram, as Mermaid draws it."""
    tokens = MarkdownIt().parse((folder / "summary.md").read_text())
    source = next(token.content for token in tokens if token.info == "mermaid")
    browser.get(mermaid.as_uri())
    texts = browser.execute_async_script("""
        const [source, done] = arguments;
        mermaid.render('diagram', source).then(({svg}) => {
            document.body.innerHTML = svg;
            done([...document.querySelectorAll('text')].map(text => text.textContent));
        }, error => done(error.message))""", source)
    assert isinstance(texts, list), texts
    return texts


def test_mermaid_draws_a_violation(browser, mermaid, failed):
    texts = drawn_texts(browser, mermaid, failed)
    assert {"client", "consumer", "postgres", "redis", "restart"} <= set(texts)
    assert any(text.startswith("KILLED") for text in texts)
    assert "commit notifications (offending step)" in texts


def test_mermaid_draws_unruly_text_as_text(browser, mermaid, unruly):
    texts = drawn_texts(browser, mermaid, unruly)
    assert any(UNRULY_START in text for text in texts), texts
    assert any("`|%%{init:{}}%% $$x$$ #35; end;<br>" in text for text in texts), texts


def test_markdown_keeps_unruly_text_as_text(unruly):
    html = MarkdownIt().enable("table").render((unruly / "summary.md").read_text())
    assert set(re.findall(r"<(\w+)", html)) == {
        "h1", "h2", "h3", "p", "strong", "pre", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert html.count("<td") == 6 and html.count("<pre") == 2


def test_junit_keeps_unruly_text_as_text(unruly):
    case = ElementTree.parse(unruly / "junit.xml").find("testsuite/testcase")
    assert case.get("name") == UNRULY_START
    assert UNRULY_START in case.find("failure").text
    assert [element.tag for element in case.iter()] == ["testcase", "failure"]
