import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import REPOSITORY


@pytest.fixture
def railway(tmp_path: Path) -> Path:
    """A copy of the example project, at a path that a URI has to escape."""
    root = tmp_path / "my café" / "railway"
    shutil.copytree(REPOSITORY / "examples/railway", root, ignore=shutil.ignore_patterns("target"))
    return root


@pytest.fixture
def environment(tmp_path: Path) -> dict[str, str]:
    """This checkout's `branchlight` is on PATH, and the editor sees none of the developer's own files."""
    folders = {f"XDG_{name}_HOME": str(tmp_path / name.lower()) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {**os.environ, **folders, "PATH": path}
