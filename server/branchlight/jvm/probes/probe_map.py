"""Probes: calls to `branchlight.runtime.P`, written into a private copy of the source.

A set of probes is an int, with bit n for probe n.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

from branchlight.jvm.probes.facts import Facts
from branchlight.jvm.probes.rewrite import Part, Rewrite
from branchlight.source.structure import Branch, Decision, Method, SourceFile
from branchlight.source.text import Text


@dataclass(frozen=True, eq=False)
class ProbedFile:
    file: SourceFile
    text: Text
    """Behaves as the original does, and has everything on the same line."""
    first_id: int
    probes: tuple[Branch | Method | int, ...]
    """What each id, from `first_id` on, stands for: a branch, a method's entry, or a line."""
    constants: frozenset[str]
    """The keys of the decisions and branches that the compiler settles."""
    parts: Mapping[str, Part]
    """What can be skipped, by key."""

    def suspects(self, line: int) -> frozenset[str]:
        """What to add to `skip` when javac rejects this line: the narrowest parts that could be to blame.

        Empty once nothing is left to skip. A method that grew too large is reported at its name, which
        lies in no narrower part than the method.
        """
        sizes = {
            key: (part.last_line - part.first_line, part.is_method)
            for key, part in self.parts.items()
            if part.first_line <= line <= part.last_line
        }
        if not sizes:
            return frozenset(self.parts)
        least = min(sizes.values())
        return frozenset(key for key, size in sizes.items() if size == least)


def probe(file: SourceFile, facts: Facts, first_id: int = 0, skip: Set[str] = frozenset()) -> ProbedFile:
    """`facts` come from `probes_facts.read_facts`. The branches of a part in `skip` are unmeasured."""
    rewrite = Rewrite(file, facts, first_id, skip)
    return ProbedFile(
        file, rewrite.text(), first_id, tuple(rewrite.probes), frozenset(rewrite.constants), rewrite.parts
    )


class ProbeMap:
    """The probes of some files, whose ids do not overlap."""

    def __init__(self, files: Iterable[ProbedFile] = ()) -> None:
        self._files = {probed.file.path: probed for probed in files}
        self._targets: dict[int, tuple[Path, Branch | Method | int]] = {}
        self._ids: dict[Path, dict[Branch | Method | int, int]] = {}
        for path, probed in self._files.items():
            numbered = list(enumerate(probed.probes, probed.first_id))
            self._ids[path] = {target: number for number, target in numbered}
            self._targets.update((number, (path, target)) for number, target in numbered)
        self.count = max(self._targets, default=-1) + 1
        """What `P.reset` needs: one more than the highest id."""

    def id_of(self, path: Path, goal: Branch | Method | int) -> int | None:
        """A number is a line. None for a constant, and for what could not be probed."""
        return self._ids.get(path, {}).get(goal)

    def target(self, probe_id: int) -> tuple[Path, Branch | Method] | None:
        """None for a line's probe."""
        found = self._targets.get(probe_id)
        if found is None or isinstance(found[1], int):
            return None
        return found[0], found[1]

    def is_constant(self, path: Path, part: Decision | Branch) -> bool:
        """Whether the compiler settles it, so that it is nothing to cover.

        That holds for a constant expression, for the code that one switches off, and for the single branch
        "no match" of a switch that names every constant of its enum. So ask about each branch.
        """
        probed = self._files.get(path)
        return probed is not None and part.key in probed.constants

    def lines(self, path: Path, hits: int) -> dict[int, bool]:
        """For each line, from 1, on which a statement or a condition starts: whether any of it ran."""
        probed = self._files.get(path)
        if probed is None:
            return {}
        ran: dict[int, bool] = {}
        bits = f"{hits >> probed.first_id & (1 << len(probed.probes)) - 1:0{len(probed.probes)}b}"
        for target, bit in zip(probed.probes, reversed(bits), strict=False):
            if isinstance(target, Branch) and target.decision.kind != "switch":
                line = target.line
            elif isinstance(target, int):
                line = target
            else:
                continue
            ran[line] = ran.get(line, False) or bit == "1"
        return dict(sorted(ran.items()))
