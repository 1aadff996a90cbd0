"""Has a file's witnesses written as tests, with all that is known of what they should expect."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from branchlight.job import Job
from branchlight.pipeline.file_context import FileContext
from branchlight.solve.results import Witness
from branchlight.source.structure import Method
from branchlight.source.text import Text
from branchlight.write.row import Row, row_for
from branchlight.write.writer import Written, write_tests


def write(
    context: FileContext,
    witnesses: Sequence[Witness],
    open_texts: Mapping[Path, Text],
    job: Job,
    *,
    parameterized: bool = False,
    offered: Path | None = None,
) -> Written:
    subject, oracles = context.subject, context.cache.oracles
    noted: list[Witness] = []
    extras: list[Witness] = []
    for witness in witnesses:
        against = oracles.contradictions.get(witness.candidate)
        noted.append(
            replace(witness, note=f"{against.pinning_note} {witness.note}".rstrip()) if against else witness
        )
        own = [
            each
            for goal in witness.goals
            if isinstance(goal, Method)
            for each in oracles.extras.get(goal, ())
        ]
        noted += own
        extras += own

    def revised(row: Row) -> Row:
        expectation = oracles.expectations.get(row.witness.candidate)
        return row_for(subject, row.witness, expectation) if expectation else row

    written = write_tests(
        subject,
        noted,
        context.solvers.sandbox,
        open_texts,
        job,
        others=context.other_tests(offered),
        row_of=context.cache.row,
        revise=revised,
        parameterized=parameterized,
    )
    # No goal depends on an extra.
    return replace(written, rejected=tuple(each for each in written.rejected if each.witness not in extras))
