"""Lets a benchmark turn parts of the product off, to measure what each is worth. No public interface."""

import os

VARIABLE = "BRANCHLIGHT_WITHOUT"


def without(part: str) -> bool:
    return part in os.environ.get(VARIABLE, "").split(",")
