"""How many classes this machine can work on at once."""

import math
import os
import sys
from pathlib import Path

import psutil

_CORES_A_JOB = 2
_BYTES_A_JOB = 2 << 30
_MOST_JOBS = 8
"""They start one after another, and a large machine is seldom one user's alone."""


def jobs_that_fit(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """A container sees all its host's cores and memory, so the limits of its control group count too."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    period = min(_limit(cgroup / "cpu.max", 1), _limit(cgroup / "cpu/cpu.cfs_period_us"), 1_000_000)
    quota = min(_limit(cgroup / "cpu.max"), _limit(cgroup / "cpu/cpu.cfs_quota_us")) / period
    memory = min(
        psutil.virtual_memory().available,
        _limit(cgroup / "memory.max"),
        _limit(cgroup / "memory/memory.limit_in_bytes"),
    )
    return max(1, int(min(min(cores, quota) / _CORES_A_JOB, memory / _BYTES_A_JOB, _MOST_JOBS)))


def _limit(file: Path, word: int = 0) -> float:
    """Version 2 of control groups writes "max" for none, and version 1 writes -1."""
    try:
        text = file.read_text().split()[word]
    except OSError:
        return math.inf
    return int(text) if text.isdigit() else math.inf
