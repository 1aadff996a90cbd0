"""The checks of `branchlight doctor`: those of the project, then a trial of what `generate` does first."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from branchlight import janitor
from branchlight.coverage.jacoco_xml import find_report
from branchlight.errors import UserError
from branchlight.job import Job
from branchlight.jvm.build.incremental import Build
from branchlight.jvm.build.state import first_error
from branchlight.jvm.javac.compiler import Compiler
from branchlight.jvm.sandbox.guarded_jvm import GuardedJvm
from branchlight.jvm.sandbox.options import options_of
from branchlight.jvm.sandbox.wire import Encoder
from branchlight.jvm.snapshot import Snapshot
from branchlight.jvm.worker.process import WorkerDied, WorkerFault
from branchlight.project import doctor
from branchlight.project.discover import find_root, load_project
from branchlight.project.doctor import Check
from branchlight.project.modules import Project
from branchlight.project.settings import Settings, load_settings


def run_checks(path: Path, job: Job, options: Mapping[str, Any] | None = None) -> list[Check]:
    """Compiles every module, but runs none of its tests."""
    checks = doctor.run_checks(path, job, options)
    if any(check.status == "error" for check in checks):
        return checks
    root = find_root(path)
    try:
        settings = load_settings(root, options)
        checks.extend(_trial(load_project(root, settings, job), settings, job))
    except UserError as error:
        return [*checks, Check("Workers", "error", error.cause, error.remedy)]
    except (OSError, WorkerDied, WorkerFault) as error:
        remedy = "Check the JDK, and that the cache and the temporary folder can be written."
        return [*checks, Check("Workers", "error", str(error).partition("\n")[0], remedy)]
    return [*checks, Check("Workers", "ok", "The compiler and the sandbox start.")]


def _trial(project: Project, settings: Settings, job: Job) -> Iterator[Check]:
    sandboxes = {}
    with closing(Compiler(project.jdk)) as compiler, janitor.scratch() as folder:
        # The modules may all be in the cache, and then would not start javac.
        if errors := compiler.compile({folder / "Trial.java": "class Trial {}"}, [], folder, job=job):
            raise UserError(f"javac rejects an empty class: {errors[0].message}.", "Check the JDK.")
        for module in project.modules:
            if any(map(Path.is_dir, module.main_sources)):
                snapshot = Build(project, module, compiler).update([], job)
                sandboxes[snapshot.jdk, options_of(module)] = snapshot
                yield from _obstacles(project, snapshot, settings, job)
    for (jdk, jvm_options), snapshot in sandboxes.items():
        with closing(GuardedJvm(jdk, jvm_options, perturbed=False)) as jvm:
            jvm.use(snapshot, Encoder())
            jvm.prepare(job)


def _obstacles(project: Project, snapshot: Snapshot, settings: Settings, job: Job) -> Iterator[Check]:
    """Each stops `generate` for some classes, or for this module alone."""
    module = snapshot.module
    name = f"Module {module.root.name}"
    if not module.awaits:  # or that has been said
        errors = snapshot.compiled[0].errors or (module.framework and snapshot.compile_tests(job)[0].errors)
        if errors:
            detail = f"Some of its code does not compile: {first_error(errors)}."
            yield Check(name, "warning", detail, module.compile_remedy)
    if settings.jacoco_report:
        try:
            find_report(settings.jacoco_report, (module.root, project.root))
        except UserError as error:
            yield Check(name, "warning", error.cause, error.remedy)
    for tests in module.test_sources[:1]:
        folder = next(each for each in (tests, *tests.parents) if each.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            remedy = "Make it a folder that you can write to."
            yield Check(name, "warning", f"No test can be written in {folder}.", remedy)
