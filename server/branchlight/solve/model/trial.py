"""Compiles a snippet and runs it under the guard. Nothing that a model wrote is run anywhere else."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from branchlight import janitor
from branchlight.candidate.nodes import Candidate
from branchlight.candidate.types import JType, Member
from branchlight.job import Job
from branchlight.jvm.build.options import level_of
from branchlight.jvm.javac.compiler import CompileError
from branchlight.jvm.junit import Selector, TestResult
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.solve.call_graph import CallGraph
from branchlight.solve.goals import GoalTable
from branchlight.solve.model.names import Names
from branchlight.solve.model.program import METHOD, Program, Tree
from branchlight.solve.model.snippet import Snippet
from branchlight.solve.search.harvest import type_of
from branchlight.solve.subject import Subject

Ending = Literal["refused", "unrun", "unbuilt", "effect", "hang", "threw", "returned"]
"""`refused`: it does not compile, or may not be a test. `unrun`: there is nothing to run it with."""

_MOST_SEEDS = 6
_MOST_ERRORS = 3
_LONGEST_MESSAGE = 300
_VAR_SINCE = 10
_CHANGES = ("ASSIGNMENT", "INCREMENT", "DECREMENT")


@dataclass(frozen=True, slots=True)
class Tried:
    ending: Ending
    detail: str = ""
    """What went wrong, or what was thrown."""
    hits: int = 0
    """The goals of the file that it took."""
    seeds: tuple[Candidate, ...] = ()
    called: Member | None = None
    result: JType | None = None
    """The call's erased type."""

    @property
    def completed(self) -> bool:
        return self.ending in ("threw", "returned")


class Trial:
    def __init__(self, subject: Subject, sandbox: Sandbox, job: Job) -> None:
        self.subject = subject
        self.sandbox = sandbox
        self.job = job
        self.table = GoalTable(subject)
        self.outline = CallGraph(subject.file, subject.catalog)
        self.names = Names(subject)
        self.junit5 = subject.snapshot.module.framework == "junit5"
        self.has_var = level_of(subject.snapshot.module, subject.snapshot.jdk) >= _VAR_SINCE
        sandbox.load(subject.snapshot)

    def run(self, snippet: Snippet) -> Tried:
        ending = "throw new AssertionError();"
        program = Program(self.subject, self.names, snippet, [("act", f"{snippet.act};"), ("end", ending)])
        arguments = dict(self.subject.snapshot.javac_arguments)
        with janitor.scratch() as folder:
            if errors := self.compile(program, folder, arguments):
                return Tried("refused", f"it does not compile: {errors_text(program, errors)}")
            tree = Tree.of(self.subject, program, arguments, self.job)
            called = self._called(tree)
            if not tree.act or not called:
                return Tried("refused", "`act` must be one call of a method or a constructor")
            if self._changes_static_state(tree):
                return Tried("refused", "it changes static state, which would break other tests")
            calls = [c for c in tree.calls() if c.member == called or self.outline.owns(c.member.owner)]
            seeds = tuple(map(Candidate, calls[-_MOST_SEEDS:]))
            if self.subject.snapshot.module.framework:
                how, detail, hits = self._as_test(program, folder)
            elif seeds and seeds[-1].act.member == called:
                how, detail, hits = self._as_candidate(seeds[-1])
            else:
                how, detail, hits = "unrun", "the module has no test framework to run it with", 0
        return Tried(how, detail, hits & self.table.everything, seeds, called, type_of(tree.act))

    def compile(self, program: Program, output: Path, arguments: dict[str, Any]) -> list[CompileError]:
        snapshot = self.subject.snapshot
        sources, classpath = {program.path: program.text.content}, [*snapshot.classes, *snapshot.libraries]
        return self.subject.compiler.compile(sources, classpath, output, arguments, self.job)

    def execute(self, program: Program, classes: Path) -> TestResult:
        results = self.sandbox.tests.run([classes], [Selector(program.class_name, METHOD)], True, self.job)
        lost = TestResult(program.class_name, None, "skipped", "the test runner did not run it")
        return next((result for result in results if result.method or result.failed), lost)

    def _as_test(self, program: Program, classes: Path) -> tuple[Ending, str, int]:
        result = self.execute(program, classes)
        return (*ending_of(program, result), result.hits)

    def _as_candidate(self, candidate: Candidate) -> tuple[Ending, str, int]:
        (run,) = self.sandbox.run([candidate], 0, self.job)
        detail = run.effect.detail if run.effect else run.thrown.type if run.thrown else ""
        return "hang" if run.ending == "exhausted" else run.ending, detail, run.hits

    @staticmethod
    def _called(tree: Tree) -> Member | None:
        return tree.member(tree.act) if tree.act else None

    def _changes_static_state(self, tree: Tree) -> bool:
        for node in tree.nodes:
            if node["kind"] == "METHOD_INVOCATION" and tree.member(node) in self.outline.static_setters:
                return True
            if node["kind"].endswith(_CHANGES):
                target = node["parts"].get("variable") or node["parts"]["expression"]
                if "static" in tree.symbol(target).get("modifiers", ()):
                    return True
        return False


def ending_of(program: Program, result: TestResult) -> tuple[Ending, str]:
    message = " ".join(result.message.split())[:_LONGEST_MESSAGE]
    if "effect" in result.extras:
        return "effect", message.removeprefix("It ").removesuffix(".")
    if result.status in ("passed", "skipped"):
        return "refused", "it ends before the call is made"
    if result.status != "failed":
        return "hang", message
    match program.part_at(result.line):
        case "end":
            return "returned", message
        case "act":
            return "threw", message
    return "unbuilt", f"`{program.line(result.line)}` threw {message}" if result.line else message


def errors_text(program: Program, errors: list[CompileError]) -> str:
    """Each with its line's text, since the model never saw the class that the numbers count in."""
    said = []
    for error in errors[:_MOST_ERRORS]:
        lines = [line for line in error.message.splitlines() if "BranchlightTrial" not in line]
        where = f"`{program.line(error.line)}`: " if program.part_at(error.line) != "frame" else ""
        said.append(where + " ".join(" ".join(lines).split())[:_LONGEST_MESSAGE])
    return "; ".join(said)
