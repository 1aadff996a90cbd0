"""The order of work: compile both revisions, prove what can be proved, and search the rest."""

import queue
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.old_revision import checked_out
from branchlight.jvm.javac.catalog import Catalog
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.sandbox.sandbox import Sandbox
from branchlight.jvm.snapshot import Snapshot
from branchlight.pipeline.basis import Basis
from branchlight.pipeline.comparing import rows
from branchlight.pipeline.comparing.proving import Proving
from branchlight.pipeline.comparing.results import Comparison, Example, Request, Row
from branchlight.pipeline.comparing.revisions import ChangedModule, changed_meanwhile, read_revisions
from branchlight.pipeline.comparing.tests import tests_for
from branchlight.pipeline.faults import as_message
from branchlight.pipeline.generated import Generated
from branchlight.project.discover import load_project, require_framework
from branchlight.project.modules import Module, Project
from branchlight.project.settings import Settings, load_settings
from branchlight.solve.budget import Deadline
from branchlight.solve.equivalence.answers import Answer, Counterexample, Proof
from branchlight.solve.portfolio import Solvers
from branchlight.solve.revisions.changes import Change
from branchlight.solve.revisions.finder import Finder, Found
from branchlight.solve.revisions.leads import Lead, Suspect
from branchlight.solve.subject import Subject
from branchlight.source.text import Span
from branchlight.write.english.difference import tell

_PROVING_SHARE = 0.2
"""Of the time, the most that the search waits for the quick proofs. Later ones count all the same."""
_LEAST_PROVING_SECONDS = 5
"""Starting Z3 on a busy machine can take much of a short budget."""


def compare(request: Request, job: Job) -> Comparison:
    """Runs the project's build and its code, so call it only for a trusted project. Changes no file.

    It has workers of its own, and ends them. Raises `UserError` if nothing at all can be compared.
    """
    settings = load_settings(request.root, request.settings)
    job.report("Reading the build")
    project = load_project(request.root, settings, job)
    with ExitStack() as workers:
        return _Comparer(request, project, settings, workers, job).run()


@dataclass(frozen=True, eq=False)
class _Search:
    """One file's."""

    module: ChangedModule
    subject: Subject
    sought: list[Suspect]
    suspects: list[Suspect]


class _Comparer:
    def __init__(
        self, request: Request, project: Project, settings: Settings, workers: ExitStack, job: Job
    ) -> None:
        self._request, self._project, self._workers, self._job = request, project, workers, job
        self._seconds = request.seconds or settings.budget_seconds
        self._seed = settings.seed if request.seed is None else request.seed
        self._compiler = workers.enter_context(closing(Compiler(project.jdk)))
        self._idle: queue.SimpleQueue[Solvers] = queue.SimpleQueue()
        self._problems: list[tuple[Literal["error", "warning"], UserError]] = []
        self._rows: list[Row] = []
        self._tests: list[Generated] = []
        self._bases: dict[Module, Basis] = {}

    def run(self) -> Comparison:
        start = time.monotonic()
        modules = filter(self._wants_module, self._project.modules) if self._request.tests else ()
        self._bases = {module: Basis(self._project, module) for module in modules}
        with checked_out(self._project, self._request.ref, self._job) as old:
            revisions = read_revisions(self._project, old, self._wants_module, self._compiler, self._job)
        self._problems += [("warning", each) for each in revisions.warnings]
        self._problems += [("error", each) for each in revisions.errors]
        files = [file for module in revisions.modules for file in module.files]
        changes = [change for module in revisions.modules for change in module.changes]
        wanted = list(filter(self._wants, changes))
        classes = max(1, len({change.path for change in wanted}))

        self._job.report("Proving what is unchanged")
        proving = Proving(files, changes, wanted, revisions.other_change, self._seed)
        with closing(proving):
            least = Deadline(_LEAST_PROVING_SECONDS)
            proving.wait_for_quick_proofs(Deadline(_PROVING_SHARE * self._seconds * classes), self._job)
            searches = [each for module in revisions.modules for each in self._searches(module, proving)]
            seconds = max(self._seconds - (time.monotonic() - start) / classes, self._seconds / 2)
            end = Deadline(max(seconds * classes / self._request.jobs, least.left))
            found = self._search_all(searches, seconds, proving)
            evidence = [lead for each in found.values() for lead in each.evidence]
            differing = {s.change for each in searches for s in each.sought if rows.evidence_for(s, evidence)}
            proving.wait_for(set(wanted) - differing, end, self._job)
        for search, result in found.items():
            with self._guarding(search.subject.file.path):
                self._conclude(search, result, evidence, proving)
        proofs = proving.proofs
        searched = {suspect.change for search in searches for suspect in search.sought}
        self._rows += (
            rows.proved_row(change, proofs) if change.key in proofs.same else rows.obstructed_row(change)
            for change in wanted
            if change not in searched
        )
        self._rows += (
            r
            for file in files
            for r in rows.declaration_rows(file)
            if self._wants_line(r.path, r.line, r.line)
        )
        self._rows.sort(key=lambda row: (row.path, not row.name_span, row.line))
        shown = {row.path for row in self._rows}
        texts = {file.path: file.new.text for file in files if file.new and file.path in shown}
        return Comparison(old.commit, tuple(self._rows), texts, tuple(self._tests), tuple(self._problems))

    def _wants_module(self, module: Module) -> bool:
        paths = [path for path, _ in self._request.targets] or [module.root]
        return any(
            a.is_relative_to(b) or b.is_relative_to(a)
            for a in paths
            for b in (module.root, *module.main_sources)
        )

    def _wants(self, change: Change) -> bool:
        member = change.member
        if not (change.new and member.is_written):
            return self._wants_line(change.path, 0, 0)
        return self._wants_line(
            change.path, member.text.line_of(member.node.start), member.text.line_of(member.node.end)
        )

    def _wants_line(self, path: Path, first: int, last: int) -> bool:
        return not self._request.targets or any(
            path.is_relative_to(target) and (line is None or first <= line <= last)
            for target, line in self._request.targets
        )

    def _searches(self, module: ChangedModule, proving: Proving) -> list[_Search]:
        open_ = [each for each in module.changes if each.key not in proving.proofs.same and not each.obstacle]
        if not (paths := list(dict.fromkeys(change.path for change in filter(self._wants, open_)))):
            return []
        if self._request.tests:
            require_framework(module.build.module)
        snapshot = module.build.update([change.path for change in open_], self._job)
        if snapshot.compiled != module.new.compiled:
            raise changed_meanwhile(paths[0])
        suspects = [_suspect(change, snapshot, proving.answers.get(change.key)) for change in open_]
        suspects = [each for each in suspects if each.entry]
        searches = []
        for path in paths:
            if sought := [each for each in suspects if each.change.path == path and self._wants(each.change)]:
                subject = Subject(
                    snapshot.files[path], snapshot, Catalog(self._compiler, snapshot), self._compiler
                )
                searches.append(_Search(module, subject, sought, suspects))
        return searches

    def _search_all(
        self, searches: Sequence[_Search], seconds: float, proving: Proving
    ) -> dict[_Search, Found]:
        found = {}

        def search(each: _Search) -> None:
            with self._guarding(each.subject.file.path), self._solvers() as solvers:
                self._job.report(f"Comparing {each.subject.file.path.stem}")
                deadline = Deadline(seconds)
                finder = Finder(
                    each.subject, each.module.old, each.sought, each.suspects, solvers, self._seed, self._job
                )
                found[each] = finder.find(deadline, self._seconds / 2, lambda: proving.proofs.same)

        with ThreadPoolExecutor(self._request.jobs, "compare") as pool:
            try:
                list(pool.map(search, searches))
            except BaseException:
                self._job.cancel()  # or leaving the pool would wait for every search
                raise
        return {each: found[each] for each in searches if each in found}

    def _conclude(self, search: _Search, found: Found, evidence: list[Lead], proving: Proving) -> None:
        subject, proofs = search.subject, proving.proofs
        shown = {suspect: rows.evidence_for(suspect, evidence) for suspect in search.sought}
        for suspect, leads in shown.items():
            if suspect.change.key in proofs.same:  # a late proof clears it of a share in another's difference
                shown[suspect] = [lead for lead in leads if lead.shows(suspect)]
        examples: dict[Suspect, dict[Lead, Example]] = {}
        for suspect, leads in shown.items():
            told = {lead: tell(subject, lead) for lead in leads}
            distinct = {(each.before, each.after): lead for lead, each in reversed(told.items())}.values()
            examples[suspect] = {
                lead: Example(each.call, each.inputs, each.before, each.after)
                for lead, each in told.items()
                if lead in distinct
            }
        names: dict[Lead, str] = {}
        if self._request.tests and any(examples.values()):
            with self._guarding(subject.file.path), self._solvers() as solvers:
                chosen = {lead: suspect for suspect, own in examples.items() for lead in own}
                written = tests_for(subject, chosen, self._request, solvers.sandbox, self._job)
                if changed := self._bases[subject.snapshot.module].changed(written.generated):
                    raise changed_meanwhile(changed[0])
                names = written.names
                self._tests += [written.generated] if written.generated.edits else []
                self._problems += [("warning", each) for each in written.warnings]
        for suspect, own in examples.items():
            if own:
                tested = [replace(each, test=names.get(lead)) for lead, each in own.items()]
                row = replace(
                    rows.differing_row(suspect, list(own), tested), agreed=found.efforts[suspect].agreed
                )
            elif suspect.change.key in proofs.same:
                row = rows.proved_row(suspect.change, proofs)
            else:
                row = rows.searched_row(suspect, found.efforts[suspect], evidence, proving.answers, proofs)
            self._rows.append(row)

    @contextmanager
    def _solvers(self) -> Iterator[Solvers]:
        try:
            solvers = self._idle.get_nowait()
        except queue.Empty:
            solvers = self._workers.enter_context(closing(Solvers(Sandbox(self._project.jdk))))
        try:
            yield solvers
        finally:
            self._idle.put(solvers)

    @contextmanager
    def _guarding(self, path: Path) -> Iterator[None]:
        """A class that fails does not stop the others."""
        try:
            yield
        except Exception as error:
            self._job.check()
            failure = as_message(error)
            self._problems.append(("error", UserError(f"{path.name}: {failure.cause}", failure.remedy)))


def _suspect(change: Change, snapshot: Snapshot, answer: Answer | None) -> Suspect:
    member, file = change.member, snapshot.files[change.path]
    span = member.node.span if member.is_written else Span(0, 0)
    methods = [each for each in file.methods if span.contains(each.name_span.start)]
    # Whoever enters a field's lambda or anonymous class enters the field's code.
    entered = [methods[0]] if methods and member.is_method else methods
    probes = (snapshot.probes.id_of(change.path, method) for method in entered)
    entry = sum(1 << probe for probe in probes if probe is not None)
    arguments = answer.arguments if isinstance(answer, Counterexample) else {}
    return Suspect(change, tuple(methods), entry, isinstance(answer, Proof), arguments)
