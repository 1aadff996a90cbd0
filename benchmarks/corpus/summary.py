"""The figures of a run, as Markdown."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks import records
from benchmarks.corpus.generation import Generation
from benchmarks.corpus.scoring import Score
from benchmarks.corpus.subjects import Target
from benchmarks.tables import table

_OVERRUN = 1.1
_DISAGREEMENT_POINTS = 15


@dataclass(frozen=True)
class Result:
    generation: Generation
    score: Score

    @staticmethod
    def load(output: Path) -> "Result":
        """From a class's folder in a run."""
        generation, score = (records.load(output / name) for name in ("generation.json", "score.json"))
        return Result(Generation(**generation), Score(**score))


Results = Mapping[Target, Result]


def missed_by_reason(branches: Iterable[dict[str, Any]]) -> Counter[str]:
    """Reasons that differ only in the code or the numbers that they quote are one."""
    return Counter(
        f"{branch['verdict'] or branch['state']}: "
        + re.sub(r"\b\d+\b", "N", re.sub(r"`[^`]*`", "`…`", branch["reason"] or "no reason given"))
        for branch in branches
        if not branch["test"] and branch["state"] != "covered"
    )


def refuted_by_jacoco(branches: Sequence[dict[str, Any]], scores: Iterable[Score]) -> list[dict[str, Any]]:
    """Branches called infeasible on a line where JaCoCo counts as many branches, and saw all taken."""
    on_line = Counter(branch["line"] for branch in branches)
    full = {int(line): count for score in scores for line, count in score.full_lines.items()}
    return [
        branch
        for branch in branches
        if branch["verdict"] == "infeasible" and full.get(branch["line"]) == on_line[branch["line"]]
    ]


def markdown(ours: Results, peer: Results, refuted: Sequence[dict[str, Any]]) -> str:
    sections = []
    if ours:
        sections += [
            "## Branchlight",
            _classes(ours),
            _subjects(ours),
            _totals(ours),
            _infeasible(ours, refuted),
            _misses(ours),
        ]
    if peer:
        sections += ["## EvoSuite", _classes(peer), _totals(peer), _own_reports(peer)]
    return "\n\n".join(sections) + "\n"


def over_subjects(results: Results, figure: Callable[[Target, Result], float]) -> float:
    """The mean over subjects of the mean over their classes."""
    subjects = {target.subject for target in results}
    return mean(
        mean(figure(target, result) for target, result in results.items() if target.subject == subject)
        for subject in subjects
    )


def _classes(results: Results) -> str:
    rows: list[Sequence[object]] = []
    for target, result in results.items():
        score, generation = result.score, result.generation
        figures = (score.line, score.branch, score.strong_branch, target.panta_branch)
        note = generation.error or ("does not compile" if not score.compiles else "")
        note = note or (f"{len(score.failed)} failed" if score.failed else "")
        rows.append(
            [
                *(target.subject, _short(target), *map(_percent, figures)),
                *(
                    len(score.statements),
                    f"{generation.seconds:.0f}",
                    f"{generation.peak_megabytes:.0f}",
                    note,
                ),
            ]
        )
    return table(
        ["Subject", "Class", "Line", "Branch", "Strong", "Panta", "Tests", "Seconds", "MB", "Note"], rows
    )


def _subjects(results: Results) -> str:
    groups: dict[str, dict[Target, Result]] = {}
    for target, result in results.items():
        groups.setdefault(target.subject, {})[target] = result
    rows = [
        [
            *(name, len(group)),
            _percent(over_subjects(group, lambda _, r: r.score.line)),
            _percent(over_subjects(group, lambda _, r: r.score.branch)),
            _published(group, lambda target: target.panta_line),
            _published(group, lambda target: target.panta_branch),
            sum(len(result.score.statements) for result in group.values()),
        ]
        for name, group in [*groups.items(), ("All", results)]
    ]
    return table(["Subject", "Classes", "Line", "Branch", "Panta's line", "Panta's branch", "Tests"], rows)


def _published(results: Results, figure: Callable[[Target], float | None]) -> str:
    known = {target: found for target in results if (found := figure(target)) is not None}
    return _percent(over_subjects(results, lambda t, _: known[t]) if len(known) == len(results) else None)


def _percent(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.1f}"


def _totals(results: Results) -> str:
    scores = [result.score for result in results.values()]
    generations = [result.generation for result in results.values()]
    statements = [count for score in scores for count in score.statements]
    shares = [generation.seconds / generation.budget for generation in generations]
    rows = [
        ("Classes", len(results)),
        ("Line coverage", f"{over_subjects(results, lambda _, r: r.score.line):.1f}%"),
        ("Branch coverage", f"{over_subjects(results, lambda _, r: r.score.branch):.1f}%"),
        ("Branch coverage, mean over classes", f"{mean(score.branch for score in scores):.1f}%"),
        ("Without weak tests", f"{over_subjects(results, lambda _, r: r.score.strong_branch):.1f}%"),
        ("Tests", len(statements)),
        ("Weak tests", sum(score.weak for score in scores)),
        ("Hollow tests", sum(score.hollow for score in scores)),
        ("Tests that failed in any of three runs", sum(len(score.failed) for score in scores)),
        ("Classes without a test", sum(not score.statements for score in scores)),
        ("Median statements a test", f"{median(statements):g}" if statements else "none"),
        ("Budget", ", ".join(sorted({f"{generation.budget:g} s" for generation in generations}))),
        ("Longest run, of its budget", f"{max(shares):.0%}"),
        ("Runs over 110% of their budget", sum(share > _OVERRUN for share in shares)),
        (
            "Most memory, all processes",
            f"{max(generation.peak_megabytes for generation in generations):.0f} MB",
        ),
    ]
    return table(["Measure", "Value"], rows)


def _infeasible(results: Results, refuted: Sequence[dict[str, Any]]) -> str:
    called = sum(
        b["verdict"] == "infeasible" for result in results.values() for b in result.generation.branches
    )
    lines = [f"- {b['file']}:{b['line']} `{b['condition']}`: {b['outcome']}" for b in refuted]
    return "\n".join([f"Branches called infeasible: {called}. Of these, a test took {len(refuted)}.", *lines])


def _misses(results: Results) -> str:
    by_class = {target: missed_by_reason(result.generation.branches) for target, result in results.items()}
    overall = sum(by_class.values(), Counter[str]())
    rows = [("all", count, reason) for reason, count in overall.most_common()]
    rows += [
        (_short(t), count, reason) for t, found in by_class.items() for reason, count in found.most_common()
    ]
    return table(["Class", "Missed", "Reason"], rows)


def _own_reports(results: Results) -> str:
    """Its count includes nested classes and methods without branches, so the two never quite agree."""
    rows = [
        (
            _short(target),
            f"{own:.1f}",
            f"{judged:.1f}",
            "check" if abs(own - judged) > _DISAGREEMENT_POINTS else "",
        )
        for target, result in results.items()
        if (own := result.generation.own_percent) is not None
        for judged in [result.score.file_branch]
    ]
    return table(["Class", "Its own report", "JaCoCo, nested classes included", "Note"], rows)


def _short(target: Target) -> str:
    return target.name.rpartition(".")[2]
