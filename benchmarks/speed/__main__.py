"""`python -m benchmarks.speed`: times the language server on a real project, beside Maven and JaCoCo."""

import argparse
import json
import os
import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from benchmarks.command import add_work, exit_with, say
from benchmarks.speed import commands, endurance, scaling, timings
from benchmarks.speed.result import Result
from benchmarks.speed.subject import Subject
from benchmarks.tables import table
from branchlight.errors import UserError

_VERSION = 1
_ROWS = {
    "save": timings.save,
    "keystroke": timings.keystroke,
    "hover": timings.hover,
    "action": timings.action,
    "edits": endurance.edits,
    "memory": endurance.memory,
    "scale": scaling.scale,
    "generate": commands.generate,
    "cold": commands.cold,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"default: those not yet done of {list(_ROWS)}"
    )
    add_work(parser)
    parser.add_argument("--quick", action="store_true", help="only show that the rows work, and keep nothing")
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="CLASS", help="more for excludeTests")
    options = parser.parse_args(argv)
    if unknown := set(options.rows) - _ROWS.keys():
        parser.error(f"unknown row: {', '.join(unknown)}")
    subject = Subject(options.work, options.leave_out)
    os.environ["BRANCHLIGHT_CACHE_DIR"] = str(subject.folder / "cache")
    store = subject.folder / "results.json"
    results = {} if options.quick else _load(store)
    wanted = options.rows or [name for name in _ROWS if name not in results]
    if set(wanted) - {"scale", "generate", "cold"}:
        say("Compiling, and running the tests that are not cached")
        print(subject.warm_cache([*timings.FILES, *endurance.FILES]), end="\n\n", flush=True)
    failed = False
    for name in wanted:
        started = time.monotonic()
        try:
            results[name] = _ROWS[name](subject, options.quick)
        except (UserError, AssertionError) as error:
            say(f"{name} failed: {error}")
            failed = True
            continue
        finally:
            subject.restore()
        say(f"{name}: {results[name].ours}, in {time.monotonic() - started:.0f} s")
        if not options.quick:
            rows = {row: asdict(result) for row, result in results.items()}
            store.write_text(json.dumps({"version": _VERSION, "rows": rows}, indent=1))
    _print([results[name] for name in _ROWS if name in results])
    return 2 if failed else int(not all(result.met for result in results.values()))


def _load(store: Path) -> dict[str, Result]:
    stored = json.loads(store.read_text()) if store.is_file() else {}
    rows = stored["rows"] if stored.get("version") == _VERSION else {}
    return {name: Result(**row) for name, row in rows.items()}


def _print(results: Sequence[Result]) -> None:
    rows = [
        [each.measure, each.ours, each.beside, each.target, "yes" if each.met else "no"] for each in results
    ]
    print(table(["Measure", "Branchlight", "Beside", "Target", "Met"], rows), end="\n\n")
    for each in results:
        print(f"- {each.measure}. {each.details}")


if __name__ == "__main__":
    exit_with(main)
