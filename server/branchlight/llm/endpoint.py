"""Where requests go, and with which key."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from branchlight.errors import UserError
from branchlight.llm.key import model_key

_HOSTED = "https://api.anthropic.com"
KEY_REMEDY = 'Set ANTHROPIC_API_KEY, or in VS Code run "Branchlight: Set Model Key".'


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    local: bool
    exposed: bool
    """It is plain HTTP to another machine, so the key is not sent."""
    key: str | None = field(repr=False)

    @property
    def lacks_key(self) -> bool:
        """Other servers may need none."""
        return self.url == _HOSTED and not self.key

    def without_key(self, text: str) -> str:
        """A server may quote the key in an error, and code under test can read it from a file."""
        return text.replace(self.key, "<key>") if self.key and len(self.key) >= 8 else text


def endpoint_at(url: str | None) -> Endpoint:
    url = (url or os.environ.get("ANTHROPIC_BASE_URL") or _HOSTED).strip()
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    # The message does not quote it, since it may hold a password.
    if not sound or any(mark in url for mark in "@?# ") or not url.isprintable():
        raise UserError(
            "The model's URL is not a plain http or https address.",
            "Give it like http://localhost:8080, with no user name, password or query.",
        )
    key = model_key()
    if key and not (key.isascii() and key.isprintable()):
        raise UserError("The model's key holds a character that no key has.", KEY_REMEDY)
    local = _is_loopback(parts.hostname or "")
    base = url.rstrip("/").removesuffix("/messages").removesuffix("/v1")  # the SDK adds these
    return Endpoint(base, local, parts.scheme == "http" and not local, key)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
