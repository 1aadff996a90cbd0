"""An input as named values, for programs."""

from branchlight.candidate.nodes import Candidate
from branchlight.solve.subject import Subject
from branchlight.write.english.inputs import Declared
from branchlight.write.render.arrange import arrange
from branchlight.write.row import plain_block


def values_of(subject: Subject, candidate: Candidate) -> tuple[tuple[str, str], ...]:
    """Each variable of the test that is named after a parameter, with the Java that it starts as."""
    block = plain_block(subject)
    variables = arrange(block, candidate).variables
    starts = {each.variable: each.value for each in reversed(block.summary) if isinstance(each, Declared)}
    names = (variables[at].code for at in range(len(candidate.act.arguments)))
    return tuple((name, starts[name]) for name in names if name in starts)
