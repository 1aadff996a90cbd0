"""Which projects may run code. Kept outside the project, which could otherwise vouch for itself."""

import hashlib
import json
import os
from pathlib import Path

from branchlight.errors import UserError
from branchlight.folders import config_folder
from branchlight.project.storage import write_atomically

_VERSION = 1


def is_trusted(root: Path) -> bool:
    """Anything but an intact record of this very folder means no."""
    try:
        return bool(json.loads(_record_path(root).read_bytes()) == _record(root))
    except (OSError, ValueError):
        return False


def trust(root: Path) -> None:
    try:
        write_atomically(_record_path(root), json.dumps(_record(root)).encode())
    except OSError as error:
        raise UserError(
            f"Your trust in {root} could not be saved: {error}.",
            "Make that folder writable, or set BRANCHLIGHT_CONFIG_DIR to one that is.",
        ) from None


def _record(root: Path) -> dict[str, object]:
    return {"version": _VERSION, "root": os.path.normcase(root.resolve())}


def _record_path(root: Path) -> Path:
    """A file for each project, so that two editors never overwrite each other's answers."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(root.resolve()))).hexdigest()[:32]
    return config_folder() / "trusted" / f"{digest}.json"
