"""What Checkstyle and a strict compiler hold against the lines that we add to a test file."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.javac.compiler import CompileError
from branchlight.project.gates.definitions import Gate
from branchlight.project.gates.running import GateFailed, run_gate
from branchlight.solve.subject import Subject
from branchlight.source.text import Edit, Text

OBJECTION = "branchlight.gate"
"""The `code` of an error that is no fault in Java, and that the build stops at all the same."""

_SEVERITIES = ("info", "warning", "error")


class Gatekeeper:
    def __init__(self, subject: Subject, path: Path, folder: Path, job: Job) -> None:
        self._subject = subject
        self._module = subject.snapshot.module
        self._path = path
        self._folder = folder
        self._job = job
        self._failures: dict[str, UserError] = {}

    @property
    def warnings(self) -> tuple[UserError, ...]:
        """One for each gate that could not be run."""
        return tuple(self._failures.values())

    def objections(
        self, text: Text, insertions: Sequence[Edit], classpath: Sequence[Path]
    ) -> list[CompileError]:
        """`text` compiles, and the `insertions` made it."""
        found = [*self._from_javac(text, classpath)]
        for gate in self._module.gates.checkstyles:
            found += self._from_checkstyle(gate, text)
        added = _added_lines(text, insertions) if found else set()
        return [
            CompileError(self._path, line, message, OBJECTION, -1, -1, -1)
            for line, message in found
            if line in added
        ]

    def _from_javac(self, text: Text, classpath: Sequence[Path]) -> Iterator[tuple[int, str]]:
        strict, usual = self._module.gates.javac_arguments, self._subject.snapshot.javac_arguments
        if not strict or "javac" in self._failures:
            return
        options: dict[str, Any] = {**usual, "options": [*usual["options"], *strict], "warnings": True}
        if not usual["processors"]:  # Error Prone is on that path, and is no processor
            options["processors"] = [str(jar) for jar in self._module.processor_path]
            options["options"].append("-proc:none")
        output = Path(tempfile.mkdtemp(dir=self._folder))
        try:
            errors = self._subject.compiler.compile(
                {self._path: text.content}, classpath, output, options, self._job
            )
        except UserError as error:
            self._fail("javac", "the build's compiler flags", error.cause)
            return
        for each in errors:
            if each.path == self._path and each.code != "compiler.err.warnings.and.werror":
                name = "Error Prone" if each.code.endswith(".error.prone") else "javac with -Werror"
                yield each.line, f"{name}: {each.message}"
            elif "plugin.not.found" in each.code:
                self._fail("javac", "the build's compiler flags", f"{each.message}.")

    def _from_checkstyle(self, gate: Gate, text: Text) -> Iterator[tuple[int, str]]:
        if gate.target in self._failures:
            return
        try:
            answer = run_gate(self._module, gate, self._path, text.content, self._job)
        except GateFailed as failure:
            self._fail(gate.target, gate.name, str(failure))
            return
        lowest, ignored, report = answer.split("\n", 2)
        for error in ElementTree.fromstring(report).iter("error"):
            *packages, rule = error.attrib["source"].split(".")
            rule = rule.removesuffix("Check")
            if error.attrib["severity"] in _SEVERITIES[_SEVERITIES.index(lowest) :] and {
                rule,
                *packages[-1:],
            }.isdisjoint(ignored.split(",")):
                line = max(1, int(error.get("line", 1)))
                yield line, f"Checkstyle: {error.attrib['message']} [{rule}]"

    def _fail(self, key: str, name: str, reason: str) -> None:
        self._failures[key] = UserError(
            f"{self._path.name} could not be checked with {name}: {reason}",
            "Run the build before you commit it.",
        )


def _added_lines(text: Text, insertions: Sequence[Edit]) -> set[int]:
    lines: set[int] = set()
    shift = 0
    for edit in sorted(insertions, key=lambda edit: edit.span):
        start = edit.span.start + shift
        first, last = start + len(edit.text) - len(edit.text.lstrip()), start + len(edit.text.rstrip())
        lines.update(range(text.line_of(first), text.line_of(last) + 1))
        shift += len(edit.text)
    return lines
