"""Says a branch in English: `age < 18`, false, is "age is at least 18"."""

import re
import unicodedata
from dataclasses import dataclass

from tree_sitter import Node

from branchlight.source.escapes import literal_text
from branchlight.source.grammar import child, parse_fresh
from branchlight.source.identifiers import words
from branchlight.source.masking import unescaped
from branchlight.source.structure import Branch
from branchlight.write.english.words import infinitive, property_words, shorten, third_person, with_article

_OPPOSITE = {"<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "=="}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_RELATIONS = {"<": "under", ">": "over", "<=": "at most", ">=": "at least", "==": "", "!=": "not"}
_SIGNS = {"<": "is negative", ">": "is positive", ">=": "is not negative", "<=": "is not positive"}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "%": "mod"}
_SYMBOLS = {
    "\n": "newline",
    "\r": "carriage return",
    "\t": "tab",
    "\0": "nul",
    "\f": "form feed",
    "\b": "backspace",
    ".": "dot",
    "/": "slash",
    "\\": "backslash",
    '"': "quote",
    "-": "dash",
    "_": "underscore",
    "*": "star",
    "#": "hash",
    "@": "at sign",
    "|": "bar",
    "^": "caret",
    "{": "left brace",
    "}": "right brace",
    "[": "left bracket",
    "]": "right bracket",
    "(": "left paren",
    ")": "right paren",
    "`": "backtick",
    "'": "apostrophe",
    "<": "less than",
    ">": "greater than",
    "!": "bang",
}
_COMMANDS_AFTER_IS = frozenset({"allow", "use", "ignore", "include", "require", "skip", "force", "keep"})
_TIDYING = frozenset({"nullToEmpty", "defaultString", "toLowerCase", "toUpperCase", "valueOf"})
"""Methods whose result a name can call after what they were given."""
_LONGEST_OPERAND = 50
_MOST_SPELT, _LONGEST_SPELT = 5, 36


@dataclass(frozen=True, slots=True)
class Phrase:
    prose: str
    """For a sentence, where code may stand as it is."""
    name: str
    """For a test's name: only its letters and digits count."""

    def __add__(self, other: "Phrase | str") -> "Phrase":
        other = plain(other) if isinstance(other, str) else other
        return Phrase(f"{self.prose} {other.prose}".strip(), f"{self.name} {other.name}".strip())


def plain(text: str) -> Phrase:
    return Phrase(text, text)


def say_branch(branch: Branch, unordered: bool = False) -> Phrase:
    """With `unordered` a NaN is about, so "not under" does not mean "at least"."""
    condition, kind = unescaped(branch.decision.condition), branch.decision.kind
    if kind == "catch":
        first = re.split(r"\s*\|\s*", condition)[0].rpartition(".")[2]
        return Phrase(f"it catches {with_article(first)}", f"{first} is caught")
    node = _parse(condition)
    subject = _operand(node) if node else Phrase(shorten(condition, 50), "condition")
    if kind == "foreach":
        return subject + ("is not empty" if branch.outcome == "enters" else "is empty")
    if kind == "switch":
        return subject + _arm(branch.outcome)
    holds = branch.outcome == "true"
    return (node and _condition(node, holds, unordered)) or subject + f"is {branch.outcome}"


def say_condition(code: str, holds: bool) -> Phrase | None:
    """None unless it is one comparison or question, perhaps negated."""
    node = _parse(unescaped(code))
    while node and node.type == "unary_expression" and _text(node).startswith("!"):
        node, holds = _field(node, "operand"), not holds
    return _condition(node, holds, False) if node else None


def say_value(code: str) -> Phrase:
    node = _parse(code)
    return _operand(node) if node else Phrase(shorten(code, 50), "value")


def _parse(code: str) -> Node | None:
    root = parse_fresh(f"Object o = {code};".encode(errors="replace")).root_node
    declarator = None if root.has_error else root.named_children[0].child_by_field_name("declarator")
    return declarator.child_by_field_name("value") if declarator else None


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _field(node: Node, name: str) -> Node:
    return _bare(child(node, name))


def _bare(node: Node) -> Node:
    """Without parentheses and casts; and of `(c = next())`, only `c`."""
    inner = {"cast_expression": "value", "assignment_expression": "left"}.get(node.type)
    if inner:
        return _field(node, inner)
    return _bare(node.named_children[0]) if node.type == "parenthesized_expression" else node


def _call(node: Node) -> tuple[Node | None, str, list[Node]]:
    """The receiver, name and arguments. A class or `this` is no receiver. The name is empty if not a call."""
    if node.type != "method_invocation":
        return None, "", []
    receiver = node.child_by_field_name("object")
    if receiver and re.fullmatch(r"(\w+\.)?this|super|([a-z]\w*\.)*[A-Z]\w*[a-z]\w*", _text(receiver)):
        receiver = None
    arguments = [_bare(argument) for argument in _field(node, "arguments").named_children]
    return receiver and _bare(receiver), _text(_field(node, "name")), arguments


def _arm(outcome: str) -> Phrase:
    if not outcome.startswith("case "):
        return plain("matches no case")
    labels = outcome.removeprefix("case ")
    if pattern := re.fullmatch(r"(?:final )?(?:\w+\.)*(\w+)(?:<.*>)?(?: \w+|\s*\(.*\))", labels):
        return Phrase(f"is {with_article(pattern[1])}", f"is {pattern[1]}")
    several = _parse("{" + labels + "}")
    values = [_operand(label) for label in several.named_children] if several else [plain(labels)]
    prose = shorten(" or ".join(value.prose for value in values), 50)
    return plain("is") + Phrase(prose, " or ".join(value.name for value in values[:2]))


def _condition(node: Node, holds: bool, unordered: bool) -> Phrase | None:
    node = _bare(node)
    verb = "is" if holds else "is not"
    if node.type == "instanceof_expression":
        tested = node.child_by_field_name("right") or node.named_children[-1]
        kind = re.split(r"[<(]", _text(tested))[0].rpartition(".")[2]
        noun = Phrase(with_article(kind), kind.replace("[]", " array"))
        return _operand(_field(node, "left")) + verb + noun
    if node.type == "binary_expression" and (operator := _text(_field(node, "operator"))) in _OPPOSITE:
        left, right = _field(node, "left"), _field(node, "right")
        if _is_constant(left) and not _is_constant(right):
            left, right, operator = right, left, _MIRRORED[operator]
        if unordered and not holds and operator not in ("==", "!="):
            return _operand(left) + f"is not {_RELATIONS[operator]}" + _operand(right)
        return _comparison(left, operator if holds else _OPPOSITE[operator], right)
    if node.type == "identifier" and words(_text(node))[:1] in (["is"], ["has"]):
        return _predicate(None, _text(node), [], holds)
    if node.type in ("identifier", "field_access") and len(flag := _name(node)) > 2:
        prose = f"{_operand(node).prose} is {'true' if holds else 'false'}"
        if flag in ("value", "state", "flag", "bool", "val"):
            return Phrase(prose, f"{flag} is {str(holds).lower()}")
        return Phrase(prose, flag if holds else f"not {flag}")
    receiver, name, arguments = _call(node)
    if re.match("get[A-Z]", name) and not arguments:
        owner, flag = _name(receiver) if receiver else "", " ".join(property_words(name))
        return Phrase(
            f"{_operand(node).prose} is {str(holds).lower()}", f"{owner} {'has' if holds else 'lacks'} {flag}"
        )
    return _predicate(receiver, name, arguments, holds) if name else None


def _is_constant(node: Node) -> bool:
    return node.type.endswith("_literal") or bool(re.fullmatch(r"-\d+|(\w+\.)*[A-Z][A-Z\d_]+", _text(node)))


def _comparison(left: Node, operator: str, right: Node) -> Phrase:
    if _text(left) == _text(right) and operator in ("==", "!="):
        return _operand(left) + ("is NaN" if operator == "!=" else "is not NaN")
    if operator in ("==", "!=") and "this" in (_text(left), _text(right)):
        said = _operand(left) + f"is {_RELATIONS[operator]}".strip() + _operand(right)
        return Phrase(said.prose, "given itself" if operator == "==" else "given another object")
    if operator in ("==", "!=") and _call(left)[1] == _call(right)[1] == "getClass":
        said = _operand(left) + f"is {_RELATIONS[operator]}".strip() + _operand(right)
        return Phrase(said.prose, "class is the same" if operator == "==" else "class differs")
    if operator in ("==", "!=") and words(_name(left)) == words(_name(right)):  # `this.size == size`
        said = _operand(left) + f"is {_RELATIONS[operator]}".strip() + _operand(right)
        return Phrase(said.prose, f"{_name(left)} {'is the same' if operator == '==' else 'differs'}")
    bound = re.sub(r"(\.0*)?[LlFfDd]?$", "", _text(right))
    if bound in ("0", "1", "-1") and (idiom := _idiom(left, f"{operator} {bound}")):
        return idiom
    if bound == "0" and operator in _SIGNS:
        return _operand(left) + _SIGNS[operator]
    return _operand(left) + f"is {_RELATIONS[operator]}".strip() + _operand(right)


def _idiom(left: Node, test: str) -> Phrase | None:
    """Comparisons with 0 that are about something else: `s.length() == 0`, `s.indexOf(c) < 0`."""
    receiver, name, arguments = _call(left)
    if left.type == "field_access" and _text(_field(left, "field")) == "length":
        receiver, name = _field(left, "object"), "length"
    if receiver and name in ("length", "size") and not arguments:
        if test in ("== 0", "<= 0", "< 1"):
            return _operand(receiver) + "is empty"
        if test in ("!= 0", "> 0", ">= 1"):
            return _operand(receiver) + "is not empty"
    if receiver and name in ("indexOf", "lastIndexOf") and len(arguments) == 1:
        if test in ("< 0", "== -1", "<= -1"):
            return _operand(receiver) + "lacks" + _operand(arguments[0])
        if test in (">= 0", "!= -1", "> -1"):
            return _operand(receiver) + "contains" + _operand(arguments[0])
    operator, bound = test.split()
    operands = [receiver, *arguments] if receiver else arguments
    operands = arguments if name == "compare" else operands
    if name in ("compareTo", "compare") and len(operands) == 2 and bound == "0":
        return _operand(operands[0]) + f"is {_RELATIONS[operator]}".strip() + _operand(operands[1])
    if left.type == "binary_expression" and test in ("== 0", "!= 0"):
        first, second, zero = _operand(_field(left, "left")), _operand(_field(left, "right")), test == "== 0"
        inner = _text(_field(left, "operator"))
        if (inner, second.prose) in (("%", "2"), ("&", "1")):
            return first + ("is even" if zero else "is odd")
        if inner == "%":
            return first + ("is divisible by" if zero else "is not divisible by") + second
        if inner == "&":
            return first + ("lacks" if zero else "has") + second
    return None


def _predicate(receiver: Node | None, name: str, arguments: list[Node], holds: bool) -> Phrase | None:
    if _text(receiver) == "it":  # would be read as the object under test
        return None
    verb, *rest = words(name) or [name]
    operands = [receiver, *arguments] if receiver else arguments
    if verb == "equals" and len(operands) == 2:
        if _is_constant(operands[0]):
            operands = operands[::-1]
        said = _operand(operands[0]) + ("is" if holds else "is not") + _operand(operands[1])
        first, second = (words(_name(each)) for each in operands)
        if first[-1:] == second[-1:] and not _is_constant(operands[1]):  # `pet.getName().equals(name)`
            return Phrase(said.prose, f"{_name(operands[0])} {'matches' if holds else 'differs'}")
        return said
    if name == "nonNull":
        verb, rest, holds = "is", ["null"], not holds
    if name in ("before", "after"):
        verb, rest = "is", [name]
    if verb == "is" and rest[:1] == ["not"]:
        rest, holds = rest[1:], not holds
    if verb == "is" and rest[1:] and rest[0] in _COMMANDS_AFTER_IS:  # `isAllowEmpty`
        verb, rest = f"{rest[0]}s", rest[1:]
    if rest[-1:] == ["match"] and verb.endswith("s"):  # `scopesMatch`
        return plain(" ".join([verb, *rest[:-1], "match" if holds else "do not match"]))
    negated = {"is": "is not", "has": "has no", "can": "cannot", "should": "should not", "was": "was not"}
    if verb not in negated:
        if not re.search(r"[^su]s$", verb):
            return None
        negated[verb] = f"does not {infinitive(verb)}"
    said = plain(" ".join([verb if holds else negated[verb], *rest]).replace("na n", "NaN"))
    takes_object = not rest or rest[-1] in ("with", "of", "to", "than", "from", "before", "after", "key")
    if not receiver and takes_object and len(operands) == 1:
        return Phrase("it", "") + said + _operand(operands[0])
    subject = _operand(operands[0]) if operands else Phrase("it", "")
    if not receiver and operands and _is_constant(operands[0]):  # `matchesAny(':', '-')`
        return Phrase((subject + said).prose, (said + subject).name)
    if len(operands) > 1 and words(_name(operands[1]))[-1:] == rest[-1:]:  # `existsById(id)`
        return subject + said
    if len(operands) > 1 and (takes_object or receiver):
        # `isAsyncComplete(task)` says enough by itself, and `contains(s)` as much as it can.
        about = _operand(operands[1])
        idle = (not takes_object or len(about.name) == 1) and not _is_constant(operands[1])
        return subject + said + Phrase(about.prose, ("item" if takes_object else "") if idle else about.name)
    return subject + said


def _operand(node: Node) -> Phrase:
    node = _bare(node)
    text = _text(node)
    # `this.` is noise, unless the condition also has a variable of that name.
    whole = node
    while whole.parent:
        whole = whole.parent
    plain_name = text.removeprefix("this.")
    shadowed = re.search(rf"(?<![.\w]){re.escape(plain_name)}\b", _text(whole))
    return Phrase(_abridged(text if shadowed else plain_name), _name(node))


def _abridged(code: str) -> str:
    """A long call loses its arguments, and stays whole."""
    short = code
    while len(short) > _LONGEST_OPERAND and (
        call := re.search(r"\((?:[^()]|\(\))*[\w\"'](?:\(\))?\)", short)
    ):
        short = f"{short[: call.start()]}(...){short[call.end() :]}"
    return shorten(short, 2 * _LONGEST_OPERAND)


def _name(node: Node) -> str:
    node = _bare(node)
    text = _text(node)
    match node.type:
        case "character_literal" | "string_literal":
            return _name_text(literal_text(text[1:-1]))
        case "decimal_integer_literal" | "decimal_floating_point_literal":
            number = re.sub(r"(\.0*)?[LlFfDd]?$", "", text.replace("_", ""))
            return number.replace(".", " point ").replace("-", " minus ")
        case "class_literal":
            return text.removesuffix(".class").rpartition(".")[2] + " class"
        case "unary_expression" | "update_expression":
            return ("minus " if re.match(r"-[^-]", text) else "") + _name(node.named_children[0])
        case "field_access":
            owner, field = _field(node, "object"), _text(_field(node, "field"))
            of_variable = owner.type == "identifier" and _text(owner)[0].islower()
            return f"{_name(owner)} {field}" if of_variable or field == "length" else _identifier(field)
        case "array_access":
            return _name(_field(node, "array")) + " element"
        case "binary_expression" if operator := _OPERATORS.get(_text(_field(node, "operator"))):
            return f"{_name(_field(node, 'left'))} {operator} {_name(_field(node, 'right'))}"
        case "object_creation_expression" if text == "new Date()":
            return "now"
        case "method_invocation":
            receiver, name, arguments = _call(node)
            about = receiver or (arguments[0] if arguments else None)
            if about and name in _TIDYING:
                return _name(about)
            own = " ".join(property_words(name.removesuffix("At")))
            keyed = name in ("get", "getAttribute", "getParameter", "getHeader") and len(arguments) == 1
            if keyed and _is_constant(arguments[0]) and "integer" not in arguments[0].type:
                return _name(arguments[0])
            own = {"get": "element" if arguments else ""}.get(own, own)
            if not about or about.type == "method_invocation":
                return own
            return f"{_name(about)} {own}" if receiver else f"{own} {_name(about)}"
    return _identifier(text)


def _identifier(text: str) -> str:
    return "nan" if text == "NaN" else text


def _name_text(text: str) -> str:
    if not text:
        return "empty"
    if len(text) == 1 and text.isascii() and text.isalpha():
        return f"{'upper' if text.isupper() else 'lower'} {text}"
    if spelt := re.findall(r"[A-Za-z0-9]+", text):
        return " ".join(spelt[:4])
    return " ".join(_symbol(character) for character in text[:2])


def spell(text: str) -> str | None:
    """`-a=1` is "dash a equals 1". None if that would take too many words."""
    parts = []
    for run in re.finditer(r"[A-Za-z]+|[0-9]+|(.)\1*", text, re.DOTALL):
        symbol = _symbol(run[1]) if run[1] else run[0]
        parts.append(f"{len(run[0])} {third_person(symbol) or symbol}" if run[1] and run[0][1:] else symbol)
    said = " ".join(parts)
    return (said or "empty") if len(parts) <= _MOST_SPELT and len(said) <= _LONGEST_SPELT else None


def _symbol(character: str) -> str:
    official = unicodedata.name(character, f"char {ord(character)}").lower()
    return _SYMBOLS.get(character, official.removesuffix(" sign"))
