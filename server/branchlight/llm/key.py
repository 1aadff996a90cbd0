"""The model's key, kept out of the environment so that no process that Branchlight starts inherits it."""

import os

_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_HEADERS = "ANTHROPIC_CUSTOM_HEADERS"
"""A gateway's key may be among them."""

_withheld: dict[str, str] = {}


def withhold_key() -> None:
    """Call it before any process is started, whether or not a model is named."""
    for name in (*_KEYS, _HEADERS):
        if name in os.environ:
            _withheld[name] = os.environ.pop(name).strip()


def withheld() -> dict[str, str]:
    withhold_key()
    return dict(_withheld)


def model_key() -> str | None:
    return next(filter(None, map(withheld().get, _KEYS)), None)


def model_headers() -> dict[str, str]:
    lines = (line.partition(":") for line in withheld().get(_HEADERS, "").splitlines())
    return {name.strip(): value.strip() for name, colon, value in lines if colon}
