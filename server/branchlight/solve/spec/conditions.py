"""The condition of a sentence: what follows its "if". A part that is not understood is undecided."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from branchlight.solve.spec.predicates import Predicates
from branchlight.solve.spec.terms import (
    COMPARISONS,
    ITEM,
    UNKNOWN,
    Term,
    apply,
    argument,
    both,
    either,
    negation,
)
from branchlight.solve.spec.vocabulary import ITEMS, Vocabulary, is_container, is_text

HEDGES = re.compile(
    r"\b(unless|except|provided that|assuming|as long as|while|not both|usually|typically|normally"
    r"|may|might|and so on|etc)\b",
    re.IGNORECASE,
)
"""They take back some of what the rest of the sentence says."""

_MIXTURE = re.compile(r"(?:letters|digits),? and (?!is )")
_JOINT = re.compile(r"(,? (?:or|and|but)(?: if| when)? |, )(?![^()]*\))")
_VERB = re.compile(
    r" (?=(?:is|are|was|has|have|does|do|contains?|exceeds?|equals?|lies|falls|starts|ends|begins|consists"
    r"|only|not|null$)\b|[<>])"
)
_BOOLEAN = frozenset({*COMPARISONS, "and", "or", "not", "blank", "contains", "startsWith", "endsWith"})
_STATE = r"null|empty|blank|negative|zero|non-positive|nan"
_THING = r"(?:it|(?:the )?\w+)"
_NOT_FOUND = re.compile(
    rf"(?:there is )?no (?:match|such \w+)(?: is found)?|there is none"
    rf"|(?:{_THING} (?:is|was) )?(?:not (?:found|present|there)|absent)"
    rf"|{_THING} (?:does not (?:occur|appear|contain (?:it|the \w+))|is not in the \w+)",
    re.IGNORECASE,
)
_OUT_OF_RANGE = re.compile(
    r"(?:is |are )?(?:out of|outside(?: of)?|not (?:with)?in) (?:(?:its|the|their|that|this) )?"
    r"(?:(?:valid|allowed|stated|permitted) )?(?:range|bound)s?"
)
_INVALID = re.compile(r"(?:is |are )?(?:invalid|not valid|illegal)")
_UNEQUAL_LENGTHS = re.compile(
    r"(?:the )?(?:two )?(?:\w+ and \w+|\w+s|they) "
    r"(?:differ in|(?:have|are of) different|(?:do not have|are not(?: of)?) the same) (?:length|size)s?"
    r"|the (?:\w+ )?lengths differ"
)


@dataclass(frozen=True, slots=True)
class _Subjects:
    terms: tuple[Term, ...]
    join: Callable[..., Term] = either
    of_items: bool = False


class Conditions:
    def __init__(self, vocabulary: Vocabulary, exact_text: bool) -> None:
        self._words = vocabulary
        self.predicates = Predicates(vocabulary, exact_text)
        self.forbidden: dict[Term, list[Term]] = {}
        """For each parameter, what its own tag rules out. "Out of range" refers to that."""

    def read(self, text: str, about: Term | None = None) -> Term:
        """`text` has been through `simplified`. `about` is what a clause with no subject speaks of."""
        text = text.strip(" ,;:")
        if HEDGES.search(text) or _MIXTURE.search(text):
            return UNKNOWN
        if whole := self._whole(text) or (not about and self._named(text)):
            return whole
        pieces = _JOINT.split(text)
        joints = _resolved(pieces[1::2])
        if joints is None:
            return UNKNOWN
        subjects = _Subjects((about,)) if about else None
        clauses: list[tuple[str, Term]] = []
        waiting: list[tuple[str, Term]] = []  # subjects that have not met their verb
        denied = False
        lost = False  # a clause was about something unknown, and so is a bare "or null" after it
        for at, (joint, piece) in enumerate(zip(["", *joints], pieces[::2], strict=True)):
            piece = re.sub(r"^(?:either|both) (?=\w+$|the )", "", piece) if at < len(joints) else piece
            alone = self._words.parameter(piece)
            if alone and at < len(joints):
                waiting.append((joint, alone))
                continue
            if found := self._clause(piece, subjects):
                subjects, phrase = found
                if waiting:
                    terms = (*(term for _, term in waiting), *subjects.terms)
                    subjects, joint = _Subjects(terms, both if "and" in joint else either), waiting[0][0]
                denied = bool(re.match(r"\w+ not ", phrase))
                term = self._said(subjects, phrase)
                subjects = subjects if term != UNKNOWN or phrase.count(" ") < 2 else None
            elif waiting:
                subjects, term = None, UNKNOWN
            elif whole := self._whole(piece) or (
                (" " in piece or not (subjects or lost)) and self._named(piece)
            ):
                subjects, term = None, whole
            elif subjects and denied and not re.match(r"(is|are|not|has|does|contains) ", piece):
                # "is not 1 or 2" is neither. "is not null or empty" is read both ways.
                term = self._said(subjects, f"not {piece}") if self._words.amount(piece) else UNKNOWN
                joint = joint.replace("or", "and") if term != UNKNOWN else joint
            elif "and" in joint and self._words.amount(piece):
                term = UNKNOWN  # nothing is both 1 and 2
            else:
                term = self._said(subjects, piece) if subjects else UNKNOWN
                subjects = subjects if term != UNKNOWN or " " not in piece else None
            clauses.append((joint, term))
            waiting = []
            lost = not subjects and (lost or bool(re.search(r" (?:is|are) ", piece)))
        return _joined(clauses)

    def noun_phrase(self, text: str) -> Term | None:
        """A case named by a thing: "a null or empty array", "negative values", "null input"."""
        found = re.fullmatch(
            rf"(?:an? |any |the )?((?:{_STATE})(?:(?:,| or) (?:{_STATE}))*)(?: (.+))?", text, re.IGNORECASE
        )
        if not found:
            return None
        noun = re.sub(
            r" (?:is |was )?(?:passed(?: in)?|input|given)$|^(?:is )?passed(?: in)?$", "", found[2] or ""
        )
        slots = self._words.slots
        meant = self._words.parameters(noun or "input")
        if not meant and len(slots) == 1 and re.fullmatch(r"values?|numbers?", noun):
            meant = [0]
        # Of several that fit, "null String input" and "null input" mean at least the first.
        if not meant or (len(meant) > 1 and (meant[0] or not found[2])):
            return None
        states = re.split(r", | or ", found[1])
        return either(*(self.predicates.of(argument(meant[0]), state) or UNKNOWN for state in states))

    def _whole(self, text: str) -> Term | None:
        """What must not be cut at its "and" or "or"."""
        words = self._words
        if (code := words.java(text)) and code.op in _BOOLEAN:
            return code
        if _NOT_FOUND.fullmatch(text):
            pair = words.search()
            return apply("missing", *pair) if pair else UNKNOWN
        if _UNEQUAL_LENGTHS.fullmatch(text):
            sized = [
                at for at, slot in enumerate(words.slots) if is_container(slot.type) or is_text(slot.type)
            ]
            if len(sized) == 2 and not any(words.slots[at].type.dimensions > 1 for at in sized):
                return negation(apply("==", *(apply("size", argument(at)) for at in sized)))
        if found := re.fullmatch(r"(\w+) and (\w+) are (?:equal|the same)", text):
            first = words.parameter(found[1])
            return first and self.predicates.of(first, found[2])
        return None

    def _named(self, text: str) -> Term | None:
        """A bare "null" could be about any of several parameters, and a bare "empty" about the result."""
        return self.noun_phrase(text) if " " in text or text == "null" else None

    def _clause(self, text: str, earlier: _Subjects | None) -> tuple[_Subjects, str] | None:
        """Cuts it into its subject and the rest."""
        for verb in _VERB.finditer(text):
            noun = text[: verb.start()]
            if subjects := (earlier if noun in ("it", "they") else self._subjects(noun)):
                return subjects, text[verb.end() :]
        return None

    def _subjects(self, noun: str) -> _Subjects | None:
        words = self._words
        if found := re.fullmatch(rf"(?:any|an?|one)(?: of the| of its)? {ITEMS}(?: (?:of|in) (.+))?", noun):
            whole = words.parameter(found[1] or "input")
            type_ = whole and words.type_of(whole)
            if whole and type_ and is_container(type_):
                return _Subjects((whole,), of_items=True)
        if found := re.fullmatch(r"(either|any|an|one|both|all)(?: of)?(?: (.+))?", noun, re.IGNORECASE):
            meant = words.parameters(found[2] or "arguments")
            quantifier = found[1].lower()
            types = {slot.type for slot in words.slots}
            if not meant and (found[2] or "").isalpha() and len(types) == 1 and next(iter(types)).primitive:
                meant = list(range(len(words.slots)))  # "any side", of three numbers
            if len(meant) == 2 or (len(meant) > 2 and quantifier not in ("either", "both")):
                return _Subjects(
                    tuple(map(argument, meant)), both if quantifier in ("both", "all") else either
                )
        term = words.amount(re.sub(r"^either ", "", noun))
        return _Subjects((term,)) if term and term.arguments() else None

    def _said(self, subjects: _Subjects, phrase: str) -> Term:
        def of(term: Term) -> Term:
            ruled_out = self.forbidden.get(term, [])
            if _OUT_OF_RANGE.fullmatch(phrase):
                return either(*ruled_out) if ruled_out else UNKNOWN
            if _INVALID.fullmatch(phrase):
                return either(*ruled_out, UNKNOWN)
            return self.predicates.of(term, phrase) or UNKNOWN

        if subjects.of_items:
            return apply("some", subjects.terms[0], of(ITEM))
        terms = [of(term) for term in subjects.terms]
        return UNKNOWN if all(term == UNKNOWN for term in terms) else subjects.join(*terms)


def _resolved(joints: Sequence[str]) -> list[str] | None:
    """A comma in a list stands for the word before the list's last item. None if there is no such word."""
    found: list[str] = []
    for joint in reversed(joints):
        if joint == ", " and not found:
            return None
        found.insert(0, found[0] if joint == ", " else joint.replace("but", "and"))
    return found


def _joined(clauses: Sequence[tuple[str, Term]]) -> Term:
    """ "A and B or C" is undecided. "A and B, or C" is not."""
    joints = [joint for joint, _ in clauses[1:]]
    terms = [term for _, term in clauses]
    if all(term == UNKNOWN for term in terms):
        return UNKNOWN
    if len({"or" in joint for joint in joints}) <= 1:
        return (either if joints and "or" in joints[0] else both)(*terms)
    cuts = [
        at for at, joint in enumerate(joints, 1) if joint.startswith(",") or joint.endswith(("if ", "when "))
    ]
    if len({"or" in clauses[at][0] for at in cuts}) != 1:
        return UNKNOWN
    groups = [clauses[start:end] for start, end in zip([0, *cuts], [*cuts, len(clauses)], strict=True)]
    return (either if "or" in clauses[cuts[0]][0] else both)(*map(_joined, groups))
