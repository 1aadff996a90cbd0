"""A row of the decision table: path, input and expected outcome. Comment and code both come from it."""

from dataclasses import dataclass, replace

from branchlight.candidate.tree import has_mocks
from branchlight.candidate.types import JType
from branchlight.solve.results import Witness
from branchlight.solve.subject import Subject
from branchlight.source.structure import Branch
from branchlight.write.comment import Comment
from branchlight.write.english.outcome_text import OutcomeText, simple_name
from branchlight.write.english.path_text import path_text
from branchlight.write.english.phrases import Phrase, plain
from branchlight.write.english.reasons import is_cryptic, reasons_for
from branchlight.write.expect.documented import as_documented
from branchlight.write.expect.expectation import Expectation
from branchlight.write.expect.interactions import watched
from branchlight.write.expect.mutant_checks import telling_expectation
from branchlight.write.render.arrange import arrange
from branchlight.write.render.block import Block, Explicitness
from branchlight.write.render.defaults import described
from branchlight.write.render.scope import Scope

_CRASH_NOTE = "This pins an undocumented crash, which may be a bug."


@dataclass(frozen=True, slots=True)
class Row:
    witness: Witness
    expectation: Expectation
    comment: Comment
    outcome: Phrase
    reasons: tuple[Phrase, ...]
    """What is true of this case, the most telling first: "age is under 18"."""
    conditional: bool
    """The first reason is what the test is about, and not just one of its inputs."""
    branch: str = ""
    """The branch that it is about, in words."""
    causes: tuple[Phrase, ...] = ()
    """The reasons that the intent gives."""
    about: Branch | None = None

    def because_of(self, reason: Phrase) -> "Row":
        """With one more cause, in place of its second."""
        named = self.reasons[: self.conditional]
        return self._explained((*self.causes[:1], reason), (*named, reason))

    def _explained(self, causes: tuple[Phrase, ...], leading: tuple[Phrase, ...]) -> "Row":
        notes = self.comment.intent.removeprefix(_sentence(self.witness, self.outcome, self.causes))
        comment = replace(self.comment, intent=_sentence(self.witness, self.outcome, causes) + notes)
        return replace(
            self,
            comment=comment,
            causes=causes,
            reasons=tuple(dict.fromkeys([*leading, *self.reasons])),
        )


def _sentence(witness: Witness, outcome: Phrase, causes: tuple[Phrase, ...]) -> str:
    act = witness.candidate.act
    actor = f"new {simple_name(act.type)}" if act.member.kind == "constructor" else act.member.name
    when = " and ".join(cause.prose for cause in causes if cause.prose)
    return f"{actor} {outcome.prose}{when and f' when {when}'}."


def plain_block(subject: Subject) -> Block:
    """For words about a test, which should not depend on the file that it goes into."""
    return Block(subject, Scope(subject), "junit5", Explicitness.NATURAL)


def declared_types(subject: Subject, witness: Witness) -> dict[int, JType | None]:
    """Of the variables that its checks can start from."""
    arrangement = arrange(plain_block(subject), witness.candidate, watched(subject, witness))
    return {at: variable.type for at, variable in arrangement.variables.items()}


def row_for(subject: Subject, witness: Witness, expectation: Expectation | None = None) -> Row:
    """With what the witness's run showed, unless an expectation is given."""
    block, act = plain_block(subject), witness.candidate.act
    arrangement = arrange(block, witness.candidate, watched(subject, witness))
    declared = {at: variable.type for at, variable in arrangement.variables.items()}
    expectation = expectation or as_documented(
        subject, witness, telling_expectation(subject, witness, declared)
    )
    if has_mocks(witness.candidate):  # only those that the expectation speaks of need a variable
        block = plain_block(subject)
        arrangement = arrange(block, witness.candidate, watched(subject, witness, expectation))
    text = OutcomeText(block, act, arrangement, expectation)
    outcome = text.brief()
    why = reasons_for(subject, block, witness, expectation, arrangement.variables)
    causes, others = why.causes, why.others
    purpose = ""
    if (said := witness.wording) and not expectation.crash:
        purpose, outcome = said.intent, plain(said.behaviour) if said.behaviour else outcome
        causes, others = (plain(said.circumstance),), (*causes, *others)
    inputs = [arrangement.inputs] * (arrangement.inputs != "none") + described(witness.observation.pinned)
    comment = Comment(
        " ".join(
            filter(
                None,
                (_sentence(witness, outcome, causes), _CRASH_NOTE * expectation.crash, witness.note, purpose),
            )
        ),
        path_text(witness),
        ", ".join(inputs) or "none",
        text.full(),
        expectation.origin,
    )
    known = {parameter.name.lower() for parameter in act.member.parameters}
    reasons = sorted(dict.fromkeys([*causes, *others]), key=lambda reason: is_cryptic(reason, known))
    return Row(
        witness,
        expectation,
        comment,
        outcome,
        tuple(reasons),
        bool(causes) and reasons[0] in causes,
        why.branch,
        causes,
        why.about,
    )
