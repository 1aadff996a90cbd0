"""Which bad endings are worth telling the user about."""

import re
from typing import Literal as OneOf
from typing import NamedTuple

from branchlight.candidate.nodes import Candidate, Items, Literal, Null, Stub, Throw, Value
from branchlight.candidate.tree import has_mocks, walk
from branchlight.jvm.outcome import Run, Thrown
from branchlight.solve.call_graph import CallGraph
from branchlight.source.structure import SourceFile

_MODEST = 1000
_LARGE = re.compile(r"\d{5}")
_CHECKED_CALL = re.compile(r"(requireNonNull|checkNotNull)\(\s*[\w.]+\(")
_INJECTED = re.compile(
    r"@(Autowired|Inject|Resource|EJB|PersistenceContext)\b|@Value\s*\(\s*\""
    r"|@(Service|Component|Repository|(Rest)?Controller)\b"
)
_CHECKS = re.compile(r"\.(Assert\w*|Validate|Preconditions|Objects|Verify|Args|Optional)$")
"""Classes of libraries that throw because the code asked them to."""
_MISSING = re.compile(r"null|empty|blank|required", re.IGNORECASE)
CRASHES = {
    "java.lang.ArithmeticException": "divides by zero",
    "java.lang.ArrayIndexOutOfBoundsException": "indexes an array out of bounds",
    "java.lang.StringIndexOutOfBoundsException": "indexes a string out of bounds",
    "java.lang.IndexOutOfBoundsException": "uses an index that is out of bounds",
    "java.lang.NegativeArraySizeException": "makes an array of negative size",
    "java.lang.ClassCastException": "makes a cast that fails",
    "java.lang.NullPointerException": "uses a null that the caller did not pass",
}
_BY_STAND_INS = CRASHES.keys() - {"java.lang.ArithmeticException"}


class FindingKey(NamedTuple):
    """A finding, less its input. The archive keeps the simplest input for each kind on each line."""

    kind: OneOf["crash", "effect", "hang"]
    line: int
    sort: str


class FindingClassifier:
    def __init__(self, file: SourceFile, outline: CallGraph) -> None:
        self._file = file
        self._outline = outline
        self._methods = {member: method for method, member in outline.members.items()}
        self._injected = bool(_INJECTED.search(file.text.content))

    def classify(self, candidate: Candidate, run: Run) -> FindingKey | None:
        """Only a direct call of one of the file's own methods can show a fault of the file's."""
        method = self._methods.get(candidate.act.member)
        if method is None or not run.hits:
            return None
        cause = run.effect or run.thrown
        site = cause.site if cause else None
        line = site.line if site and self._outline.owns(site.owner) else None
        if run.ending == "effect" and run.effect:
            is_read = run.effect.kind == "read"
            return None if is_read else FindingKey("effect", line or method.line, run.effect.kind)
        if run.ending == "hang":
            expected = _has_stand_ins(candidate) or _has_large_number(candidate)
            return None if expected else FindingKey("hang", method.line, "")
        thrown = run.thrown
        if not thrown or thrown.deliberate or thrown.type not in CRASHES or line is None:
            return None
        if (
            method.visibility != "public"
            or _documents(method.javadoc, thrown.type)
            or _has_stand_ins(candidate)
        ):
            return None
        if self._lacks_collaborator(candidate, thrown):
            return None
        return FindingKey("crash", line, thrown.type)

    def blames_fixture(self, candidate: Candidate, thrown: Thrown) -> bool:
        """Whether a test of the exception would pin only how ill its own stand-ins were built."""
        if self._lacks_collaborator(candidate, thrown):
            return True
        if not has_mocks(candidate):
            fakes = any(isinstance(node, Stub) for node in walk(candidate))
            given = zip(candidate.act.member.parameters, candidate.act.arguments, strict=True)
            nulls = [each.name for each, value in given if isinstance(value, Null)]
            given_null = any(f'"{name}" is null' in (thrown.message or f'"{name}" is null') for name in nulls)
            return fakes and thrown.type in _BY_STAND_INS and not (thrown.deliberate or given_null)
        declared = any(each.name == thrown.type for each in candidate.act.member.throws)
        if declared or not thrown.type.startswith(("java.lang.", "java.util.")) or not thrown.site:
            return False
        library = thrown.frames[0] if thrown.frames and thrown.frames[0] != thrown.site else None
        if library and not _CHECKS.search(library.owner):
            return not _quotes_argument(candidate, thrown.message or "")
        if any(map(_is_missing, candidate.act.arguments)) and _MISSING.search(thrown.message or ""):
            return False
        return not self._outline.owns(thrown.site.owner) and bool(_MISSING.search(thrown.message or ""))

    def _lacks_collaborator(self, candidate: Candidate, thrown: Thrown) -> bool:
        """Whether it is a crash that a mock's made-up answer or an unfilled field may have caused."""
        act = candidate.act
        if thrown.type != "java.lang.NullPointerException":
            return thrown.type in _BY_STAND_INS and not thrown.deliberate and has_mocks(candidate)
        if thrown.deliberate and any(isinstance(argument, Null) for argument in act.arguments):
            return has_mocks(candidate) and self._checks_an_answer(thrown)
        return has_mocks(candidate) or (self._injected and act.receiver is not None)

    def _checks_an_answer(self, thrown: Thrown) -> bool:
        """`requireNonNull(caches.get(name))` is not about the caller's null."""
        site, text = thrown.site, self._file.text
        if not site or not self._outline.owns(site.owner) or not 0 < site.line <= text.line_count:
            return False
        return bool(_CHECKED_CALL.search(text.slice(text.line_span(site.line))))


def is_from_stub(candidate: Candidate, thrown: Thrown) -> bool:
    return any(isinstance(n, Throw) and n.exception.type.name == thrown.type for n in walk(candidate))


def message(key: FindingKey, run: Run) -> str:
    if run.effect:
        return run.effect.detail
    if key.kind == "hang":
        return "runs for too long, and may never end"
    what = CRASHES[key.sort]
    if key.sort.endswith("ArithmeticException") and run.thrown and "zero" not in (run.thrown.message or ""):
        what = "fails in its arithmetic"
    return f"{what} ({key.sort.rpartition('.')[2]})"


def _is_missing(argument: Value) -> bool:
    blank = isinstance(argument, Literal) and not str(argument.value).strip()
    return blank or isinstance(argument, Null) or (isinstance(argument, Items) and not argument.items)


def _quotes_argument(candidate: Candidate, message: str) -> bool:
    """A library that rejects what the caller passed shows what the method does with such input."""
    given = zip(candidate.act.member.parameters, candidate.act.arguments, strict=True)
    missing = [each.name.lower() for each, value in given if _is_missing(value)]
    if not set(missing).isdisjoint(re.findall(r"\w+", message.lower())):
        return True
    texts = (each.value for each in candidate.act.arguments if isinstance(each, Literal))
    return any(isinstance(text, str) and len(text) > 1 and text in message for text in texts)


def _documents(javadoc: str | None, exception: str) -> bool:
    name = exception.rpartition(".")[2]
    return bool(javadoc) and name.removeprefix("Array").removeprefix("String") in (javadoc or "")


def _has_large_number(candidate: Candidate) -> bool:
    """Counting to a million takes long, and that is no fault."""
    values = (node.value for node in walk(candidate) if isinstance(node, Literal))
    return any(_LARGE.search(v) if isinstance(v, str) else abs(v) > _MODEST for v in values)


def _has_stand_ins(candidate: Candidate) -> bool:
    """A null or a stub can break any contract, so what follows from one is not the code's fault."""
    return any(isinstance(node, Null | Stub) for node in walk(candidate))
