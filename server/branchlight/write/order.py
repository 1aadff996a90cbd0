"""The order in which a class's new tests are read."""

from collections.abc import Sequence

from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.write.english.blocks import Blocks
from branchlight.write.english.path_text import branches_taken
from branchlight.write.expect.documented import method_called


def in_reading_order(subject: Subject, witnesses: Sequence[Witness]) -> list[Witness]:
    """By the method called, as the source has them. The ordinary case comes first, and failures last."""
    blocks = Blocks(subject.file)

    def place(witness: Witness) -> tuple[int, str, bool, bool]:
        member = witness.candidate.act.member
        method = method_called(subject, member)
        own = [branch for branch in branches_taken(witness) if method and branch in method.places]
        return (
            method.span.start if method else len(subject.file.text.content),
            member.signature,
            bool(witness.observation.thrown),
            any(map(blocks.leaves, own[-1:])),
        )

    return sorted(witnesses, key=place)
