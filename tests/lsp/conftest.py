import shutil
from pathlib import Path

import pytest


@pytest.fixture
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Emptied for each test, but at the same place each time, so that Maven is asked only once."""
    path = tmp_path_factory.getbasetemp() / "shop"
    shutil.rmtree(path, ignore_errors=True)
    return path
