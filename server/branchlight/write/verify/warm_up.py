"""Puts a sample test through all that real ones will meet, since each tool is slow the first time."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from branchlight import janitor
from branchlight.job import Job
from branchlight.jvm.junit import Selector
from branchlight.jvm.sandbox.guarded_tests import GuardedTests
from branchlight.project.conventions import conventions_for
from branchlight.project.gates.running import run_gate
from branchlight.project.libraries import TEST_ANNOTATIONS
from branchlight.solve.subject import Subject
from branchlight.source.text import Text
from branchlight.write.frameworks.styles import sample_assertion

_CLASS, _METHOD = "BranchlightSample", "sample"
_MOCKING = """
Comparable<String> mock = org.mockito.Mockito.mock(Comparable.class);
org.mockito.Mockito.when(mock.compareTo(org.mockito.Mockito.any())).thenReturn(1);
mock.compareTo("");
org.mockito.Mockito.verify(mock).compareTo("");
"""


def warm_up(
    subject: Subject, tests: GuardedTests, open_texts: Mapping[Path, Text], mocks: bool, job: Job
) -> None:
    """Nothing comes of it, whether the sample passes or not."""
    snapshot, module = subject.snapshot, subject.snapshot.module
    conventions = conventions_for(module, subject.file, open_texts)
    body = _MOCKING * mocks + sample_assertion(conventions.style)
    test = f"@{TEST_ANNOTATIONS[conventions.framework]} public void {_METHOD}() {{ {body} }}"
    source, path = f"public class {_CLASS} {{ {test} }}\n", conventions.path.with_name(f"{_CLASS}.java")
    helpers = snapshot.compile_tests(job)
    with janitor.scratch() as output, ThreadPoolExecutor() as beside:
        for gate in (*module.gates.formatters, *module.gates.checkstyles):
            beside.submit(run_gate, module, gate, path, source, job)
        classes = [output, *(each.folder for each in helpers)]
        classpath = [*snapshot.classes, *snapshot.libraries]
        if not subject.compiler.compile({path: source}, classpath, output, snapshot.javac_arguments, job):
            for perturbed in (False, True):
                beside.submit(
                    tests.run, classes, [Selector(_CLASS, _METHOD)], False, job, perturbed=perturbed
                )
