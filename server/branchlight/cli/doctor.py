"""`branchlight doctor`."""

import json
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from branchlight.api.doctor import run_checks
from branchlight.api.json_report import VERSION
from branchlight.cli.terminal import progress, say
from branchlight.errors import UserError

_STYLES = {"ok": "green", "warning": "yellow", "error": "bold red"}


def doctor(options: Namespace) -> int:
    folder = Path(options.folder)
    if not folder.exists():
        raise UserError(f"There is no folder {options.folder!r}.", "Name a project's folder, or none.")
    with progress("Checking") as job:
        checks = run_checks(folder, job)
    if options.format == "json":
        print(json.dumps({"version": VERSION, "checks": [asdict(check) for check in checks]}, indent=1))
    else:
        for check in checks:
            say((f"{check.status:<9}", _STYLES[check.status]), (f"{check.name}: ", "bold"), check.detail)
            if check.remedy:
                say(" " * 9, check.remedy)
    return 2 if any(check.status == "error" for check in checks) else 0
