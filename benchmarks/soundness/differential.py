"""Runs the differential test on many more seeds than CI does."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.command import say
from benchmarks.records import kept
from branchlight.errors import UserError

_CASES_A_SEED = 240
"""As in tests/symbolic/test_differential.py."""
_SEEDS_AT_ONCE = 6


def batches(cases: int) -> range:
    """The first seed of each."""
    return range(0, -(-cases // _CASES_A_SEED), _SEEDS_AT_ONCE)


def check(folder: Path, seed: int) -> int:
    """Gives the number of calls. A failure is not kept, so that the next run comes back to it."""

    def run() -> int:
        say(f"Seeds {seed} to {seed + _SEEDS_AT_ONCE - 1}")
        scale = {"BRANCHLIGHT_TEST_SEED": str(seed), "BRANCHLIGHT_TEST_SCALE": str(_SEEDS_AT_ONCE)}
        command = [sys.executable, "-m", "pytest", "-q", "-n0", "tests/symbolic/test_differential.py"]
        repository = Path(__file__).parents[2]
        if subprocess.run(command, cwd=repository, env=os.environ | scale, stdout=sys.stderr).returncode:
            raise UserError(f"The engine and the JVM disagree, under {scale}.")
        return _SEEDS_AT_ONCE * _CASES_A_SEED

    return int(kept(folder / "differential" / f"{seed}.json", run))
