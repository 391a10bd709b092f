"""The fenced blocks of the README, the changelog and docs/, and which test takes each section's."""
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[3]


@dataclass
class Block:
    place: str
    source: str
    is_used: bool = False

    def take(self):
        self.is_used = True
        return self.source


def read_sections():
    """From "PAGE#HEADING" to the blocks under that heading."""
    sections = defaultdict(list)
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        tokens, heading = MarkdownIt().parse(page.read_text()), ""
        for token, following in zip(tokens, tokens[1:] + [None]):
            if token.type == "heading_open":
                heading = following.content
            elif token.type in ("fence", "code_block"):
                block = Block(f"{page.name}:{token.map[0] + 1}", token.content)
                sections[f"{page.name}#{heading}"].append(block)
    return dict(sections)


SECTIONS = read_sections()
TESTED = set()


def shows(*sections):
    """Marks a test, whose `blocks` are then all those of these sections. It must use each."""
    def mark(test):
        TESTED.update(sections)
        test.sections = sections
        return test
    return mark


def expect_shown(block, output):
    """Each line of the block is a line of the output, in order, but for spacing and durations. At
    a line's end, "..." stands for anything."""
    def outline(text):
        timeless = re.sub(r"\b[\d.]+(ms|s|m|h)( \d+(ms|s|m))*\b", "TIME", text)
        return [" ".join(line.split()) for line in timeless.splitlines()]

    rest = iter(outline(output))
    for line in outline(block.take()):
        pattern = re.escape(line[:-3]) + ".*" if line.endswith("...") else re.escape(line)
        assert any(re.fullmatch(pattern, printed) for printed in rest), \
            f"{block.place} shows\n{line}\nbut got\n{output}"


def indented(block, spaces):
    return textwrap.indent(block.take(), " " * spaces)
