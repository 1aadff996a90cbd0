import logging
from collections.abc import Iterator

import pytest

from branchlight.project.jdk import Jdk
from tests.symbolic.lab import Lab


@pytest.fixture(scope="package")
def lab(jdk: Jdk) -> Iterator[Lab]:
    lab = Lab(jdk)
    yield lab
    lab.close()


@pytest.fixture(autouse=True)
def _no_fault(caplog: pytest.LogCaptureFixture) -> Iterator[None]:
    """The solver survives its own faults and logs them, so a test would not notice."""
    yield
    records = caplog.get_records("call")
    if faults := [r.getMessage() for r in records if r.levelno >= logging.WARNING and "symbolic" in r.name]:
        pytest.fail(faults[0], pytrace=False)
