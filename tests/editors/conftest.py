import shutil
from pathlib import Path

import pytest

from tests.support import REPOSITORY


@pytest.fixture
def railway(tmp_path: Path) -> Path:
    """A copy of the example project, at a path that a URI has to escape."""
    root = tmp_path / "my café" / "railway"
    shutil.copytree(REPOSITORY / "examples/railway", root, ignore=shutil.ignore_patterns("target"))
    return root
