"""What a front end asks for. docs/interface.md describes each field, as a flag."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

Command = Literal["coverage", "explain", "generate", "refresh", "propose", "compare", "check"]


@dataclass(frozen=True)
class Proposal:
    """The caller's own Java, for a missed branch of the target's line."""

    act: str
    arrange: str = ""
    imports: Sequence[str] = ()
    outcome: str | None = None
    """Picks among the line's branches."""
    expect: Sequence[tuple[str, str]] | None = None
    """Expressions, and the constants that they equal after the call. Empty: only that the call returns."""
    throws: str | None = None
    does: str = ""
    when: str = ""
    """With `does`, the words for the test's name and comment."""


@dataclass(frozen=True)
class Request:
    command: Command
    targets: Sequence[str] = ()
    """As on the command line, from the working folder. None at all stands for that folder."""
    diff: str | None = None
    rerun: bool = False
    budget: float | None = None
    evaluations: int | None = None
    seed: int | None = None
    criterion: str | None = None
    jobs: int | None = 1
    """None chooses by the machine. More than one needs the main thread."""
    shard: tuple[int, int] = (1, 1)
    without: frozenset[str] = frozenset()
    """As in `Limits`. It has no flag."""

    dry_run: bool = False
    patch_from: Path | None = None
    """The folder that a dry run's paths start from, if it holds the file. Otherwise the project's root."""
    parameterized: bool = False
    proposal: Proposal | None = None
    previews: bool = False
    """Someone is watching, so `Verified` events are worth their time. Jobs send none."""

    table: bool = False
    paths: bool = False
    follow: str | None = None

    ref: str = ""
    write_tests: bool = False
    with_coverage: bool = False
    """A comparison also measures the branches that the change touched."""

    fail_under: Decimal | None = None
    fail_under_mutation: Decimal | None = None
    expect_same: bool = False
    expect_pass: bool = False
    expect_kills: bool = False

    model: str | None = None
    model_url: str | None = None
    max_cost: float | None = None
    model_prices: Sequence[float] | None = None
    show_prompts: bool = False
    description: str | None = None

    @property
    def asks_for_paths(self) -> bool:
        return self.table or self.paths or self.follow is not None

    @property
    def replaces_solving(self) -> bool:
        """A feature takes the place of the usual solving, and of the usual text."""
        return self.asks_for_paths or self.command in ("refresh", "propose")

    @property
    def edits_tests(self) -> bool:
        return self.command in ("generate", "refresh", "propose")
