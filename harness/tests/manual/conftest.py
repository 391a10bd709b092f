import os
import shutil
import tempfile
from pathlib import Path

import pytest

from blocks import SECTIONS
from reader import Reader

os.environ["PATH"] = f"{os.environ['BIN_DIR']}:{os.environ['PATH']}"


@pytest.fixture
def reader():
    folder = Path(tempfile.mkdtemp(prefix="manual-test-"))
    yield Reader(folder)
    shutil.rmtree(folder)


@pytest.fixture
def blocks(request):
    given = [block for section in request.function.sections for block in SECTIONS[section]]
    failures = request.session.testsfailed
    yield given
    if request.session.testsfailed == failures:
        assert [block.place for block in given if not block.is_used] == []
