"""The benchmark's options for a language model, and the figures of what it did."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from benchmarks.tables import table
from branchlight.llm.key import withheld

_FLAGS = {
    "--model": ("NAME", "a language model; it gets half of --budget"),
    "--model-url": ("URL", "where it is served"),
    "--model-prices": ("IN,OUT", "dollars for a million input and output tokens"),
    "--max-cost": ("DOLLARS", "for each class"),
}
_TOKENS = ("inputTokens", "cacheWriteTokens", "cacheReadTokens")


def add_options(parser: argparse.ArgumentParser) -> None:
    for flag, (metavar, summary) in _FLAGS.items():
        parser.add_argument(flag, metavar=metavar, help=summary)


def flags(options: argparse.Namespace) -> list[str]:
    given = {flag: getattr(options, flag.removeprefix("--").replace("-", "_")) for flag in _FLAGS}
    return [word for flag, value in given.items() if value is not None for word in (flag, value)]


def environment() -> dict[str, str]:
    """For Branchlight alone. The builds and tests that the benchmark runs itself do not get the key."""
    return {**os.environ, **withheld()}


def markdown(usages: Iterable[Mapping[str, Any] | None], warnings: Iterable[str]) -> str:
    """`usages` are the field `model` of each class's JSON. Empty if there was no model."""
    used = [usage for usage in usages if usage]
    if not used:
        return ""
    total: Counter[str] = Counter()
    for usage in used:
        total.update({name: value for name, value in usage.items() if name != "name"})

    def rate(part: str, whole: str) -> str:
        return f"{total[part] / total[whole]:.1%} of {total[whole]}" if total[whole] else "none"

    rows = [
        ("Model", ", ".join(sorted({usage["name"] for usage in used}))),
        ("Inputs that reached their target", rate("reached", "inputs")),
        ("Compile rate", rate("compiled", "tests")),
        ("Run pass rate", rate("ran", "tests")),
        ("Assertion pass rate", rate("passed", "tests")),
        ("Mean repair rounds", f"{total['repairRounds'] / total['tests']:.2f}" if total["tests"] else "none"),
        ("Calls", total["calls"]),
        ("Answers from the cache, which are not in the cost", total["cachedAnswers"]),
        ("Tokens in", sum(total[name] for name in _TOKENS)),
        ("Tokens out", total["outputTokens"]),
        ("Cost", f"${total['cost']:.2f}" + ", at assumed prices" * bool(total["pricesAssumed"])),
    ]
    sections = ["## The model", table(["Measure", "Value"], rows)]
    if counts := Counter(warnings):
        sections.append(table(["Classes", "Warning"], [(n, text) for text, n in counts.most_common()]))
    return "\n" + "\n\n".join(sections) + "\n"
