"""The model's key, kept out of the environment so that no process that Branchlight starts inherits it."""

import os

VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")

_withheld: dict[str, str] = {}


def withhold_key() -> None:
    """Call it before any process is started, whether or not a model is named."""
    for name in VARIABLES:
        if name in os.environ:
            _withheld[name] = os.environ.pop(name).strip()


def model_key() -> str | None:
    withhold_key()
    return next(filter(None, map(_withheld.get, VARIABLES)), None)
