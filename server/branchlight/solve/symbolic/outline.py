"""The subject's methods and decisions as plain data, which can go to the Z3 process."""

from dataclasses import dataclass

from branchlight.source.structure import SourceFile
from branchlight.source.text import Span, Text


@dataclass(frozen=True, slots=True)
class BranchOutline:
    key: str
    outcome: str
    span: Span


@dataclass(frozen=True, slots=True)
class DecisionOutline:
    kind: str
    span: Span
    line: int
    condition: str
    branches: tuple[BranchOutline, ...]


@dataclass(frozen=True, slots=True)
class MethodOutline:
    key: str
    span: Span
    name_span: Span
    decisions: tuple[DecisionOutline, ...]

    @property
    def goals(self) -> list[str]:
        return [self.key, *(branch.key for decision in self.decisions for branch in decision.branches)]


@dataclass(frozen=True, slots=True)
class FileOutline:
    text: Text
    methods: tuple[MethodOutline, ...]

    @staticmethod
    def of(file: SourceFile) -> "FileOutline":
        methods = []
        for method in file.methods:
            decisions = tuple(
                DecisionOutline(
                    d.kind,
                    d.span,
                    d.line,
                    d.condition,
                    tuple(BranchOutline(b.key, b.outcome, b.span) for b in d.branches),
                )
                for d in method.decisions
            )
            methods.append(MethodOutline(method.key, method.span, method.name_span, decisions))
        return FileOutline(file.text, tuple(methods))
