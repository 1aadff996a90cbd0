"""Where the documentation decides what a run showed, the expectation is the documentation's."""

import operator
import re
from collections.abc import Callable
from dataclasses import replace

from branchlight.jvm.candidate import Call, Items, Literal, Null, Value
from branchlight.jvm.types import JType, Member
from branchlight.solve.results import Witness
from branchlight.solve.spec.contract import Returns, Satisfies, Throws
from branchlight.solve.spec.judge import Ruling, simple
from branchlight.solve.spec.library import library_of
from branchlight.solve.spec.terms import NULL, RESULT, apply, negation
from branchlight.solve.subject import Subject
from branchlight.source.model import Method
from branchlight.write import expectation as roots
from branchlight.write.expectation import Check, Expectation
from branchlight.write.static_types import StaticTypes

_VAGUE = ("Throwable", "Exception", "RuntimeException")
_NEVER_NULL = Satisfies(negation(apply("==", RESULT, NULL)))


def method_called(subject: Subject, member: Member) -> Method | None:
    """The member's source, if it is in the subject's file."""
    wanted = [re.split(r"[.$]", parameter.type.name)[-1] for parameter in member.parameters]
    namesakes = [
        method
        for method in subject.file.methods
        if (method.kind == "constructor" if member.kind == "constructor" else method.name == member.name)
        and len(method.parameters) == len(wanted)
        and subject.file.binary_name(method) == member.owner
    ]

    def likeness(method: Method) -> int:
        return sum(
            (written.name == actual.name)
            + (re.sub(r"<.*>|\[\]|\.\.\.", "", written.type).rpartition(".")[2] == name)
            + (len(re.findall(r"\[\]|\.\.\.", written.type.rpartition(">")[2])) == actual.type.dimensions)
            for written, actual, name in zip(method.parameters, member.parameters, wanted, strict=True)
        )

    return max(namesakes, key=likeness, default=None)


def as_documented(subject: Subject, witness: Witness, observed: Expectation) -> Expectation:
    """It is `documented` only if all that it then asserts follows from the documentation."""
    catalog, seen = subject.catalog, witness.observation
    if not (contract := library_of(subject).contract(witness.candidate.act.member)):
        return observed
    ruling = Ruling(contract, witness.candidate, seen, catalog.ancestry)
    outcomes = [clause.outcome for clause in ruling.kept()]
    if seen.thrown:
        kinds = {simple(name): JType(name) for name in catalog.ancestry(JType(seen.thrown.type))}
        named = [simple(outcome.name) for outcome in outcomes if isinstance(outcome, Throws)]
        thrown = next(
            (
                kinds[name]
                for name in kinds
                if name in named and (name not in _VAGUE or kinds[name].name == seen.thrown.type)
            ),
            None,
        )
        thrown = thrown or (observed.thrown if ruling.refused() else None)
        if thrown and StaticTypes(subject).can_name(thrown):
            return Expectation((), thrown=thrown, origin="documented")
        mentioned = any(isinstance(c.outcome, Throws) and simple(c.outcome.name) in kinds for c in contract)
        return replace(observed, crash=observed.crash and not mentioned)
    of_result = [
        each for each in observed.checks if isinstance(each, Check) and each.place.root == roots.RESULT
    ]
    if not of_result or len(of_result) < len(observed.checks) or ruling.broken():
        return observed
    # A getter may say more of an object than that it is the one which the documentation names.
    whole = all(not each.place.route or each.place.route[-1] == ".length" for each in of_result)
    decided = whole and any(isinstance(outcome, Returns) for outcome in outcomes)
    if decided or (
        _NEVER_NULL in outcomes and [(c.claim, c.place.route) for c in of_result] == [("not null", ())]
    ):
        return replace(observed, origin="documented")
    return observed


def is_declared(subject: Subject, member: Member, thrown: str) -> bool:
    """Whether the signature names the exception, more nearly than as any exception."""
    declared = {each.name for each in member.throws} - {"java.lang.Exception", "java.lang.Throwable"}
    return not declared.isdisjoint(subject.catalog.ancestry(JType(thrown)))


_TAG = re.compile(r"^\s*@(?:throws|exception)\s+([\w.]+)(.*?)(?=^\s*@\w|\Z)", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(r"\{@\w+\s+([^{}]*)\}|</?[a-zA-Z]+>")
_FILLER = re.compile(
    r"\b(the|given|specified|supplied|provided|passed|either|any of)\s+|\s+(argument|parameter)\b"
)
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<=|(?:is )?(?:less than or equal to|at most)": operator.le,
    ">=|(?:is )?(?:greater than or equal to|at least)": operator.ge,
    "<|(?:is )?(?:less than|smaller than|below|under)": operator.lt,
    ">|(?:is )?(?:greater than|larger than|more than|above|over)|exceeds": operator.gt,
    "==?|is|equals": operator.eq,
}
_SIGNS = {"negative": "< 0", "not positive": "<= 0", "non-positive": "<= 0", "zero": "== 0"}


class ThrowsTags:
    """The tags that bear on one call and the exception that it threw."""

    def __init__(self, subject: Subject, method: Method | None, call: Call, thrown: str) -> None:
        self._thrown = _simple(thrown)
        self._kinds = {_simple(name) for name in subject.catalog.ancestry(JType(thrown))}
        self._declared = {_simple(each.name) for each in call.member.throws} - {"Exception", "Throwable"}
        self._tags = [(_simple(name), text) for name, text in _TAG.findall((method and method.javadoc) or "")]
        names = [parameter.name for parameter in method.parameters] if method else []
        self._arguments = dict(zip(names, call.arguments, strict=False))

    def mention(self) -> bool:
        return bool(self._kinds & {*self._declared, *(name for name, _ in self._tags)})

    def decide(self) -> bool:
        """Whether a tag names this very exception, on a condition that the arguments meet."""
        return any(name == self._thrown and meets(text, self._arguments) for name, text in self._tags)


def meets(sentence: str, arguments: dict[str, Value]) -> bool:
    """Reads "if a or b is null", "if `n < 0`" and "if text is null or empty"."""
    text = _MARKUP.sub(lambda found: found[1] or "", sentence).replace("&lt;", "<").replace("&gt;", ">")
    text = _FILLER.sub("", " ".join(text.split()).rstrip(". "))
    found = re.fullmatch(r"(?:- )?(?:[Tt]hrown )?(?:[Ii]f|[Ww]hen) (.*)", text)
    if not found or re.search(r"\b(and|unless|but|except|while|when|only)\b|&&|&amp;|\. ", found[1]):
        return False
    subjects: list[str] = []
    awaiting_predicate = False
    for clause in re.split(r",? or (?!equal)(?:if )?|, | \|\| ", found[1]):
        name = re.split(r"\W", clause)[0]
        predicate = clause.removeprefix(name).strip()
        if name in arguments:
            subjects = [*subjects, name] if awaiting_predicate else [name]
            awaiting_predicate = not predicate
        else:
            predicate, awaiting_predicate = clause, False
        if any(_holds(predicate, arguments[subject], arguments) for subject in subjects):
            return True
        if name not in arguments and " " in clause.removeprefix("is "):
            subjects = []  # it has gone on to something else
    return False


def _holds(predicate: str, value: Value, arguments: dict[str, Value]) -> bool:
    state = re.sub(r"^(is|are|==) ", "", predicate)
    if state == "null":
        return isinstance(value, Null)
    if state == "empty":
        return (isinstance(value, Items) and not value.items) or (
            isinstance(value, Literal) and value.value == ""
        )
    predicate = _SIGNS.get(state, predicate)
    for words, compare in _COMPARISONS.items():
        if found := re.fullmatch(rf"(?:{words}) ?(\S+)", predicate):
            other = {"zero": "0", "one": "1"}.get(found[1], found[1])
            limit = float(other) if re.fullmatch(r"-?\d+(\.\d+)?", other) else _number(arguments.get(other))
            number = _number(value)
            return number is not None and limit is not None and compare(number, limit)
    return False


def _number(value: Value | None) -> float | None:
    if (
        isinstance(value, Literal)
        and not isinstance(value.value, str | bool)
        and value.type.primitive != "char"
    ):
        return value.value
    return None


def _simple(name: str) -> str:
    return re.split(r"[.$]", name)[-1]
