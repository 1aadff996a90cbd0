"""The English of names: verbs, properties, and what to call a variable."""

import re

from branchlight.candidate.types import OBJECT, JType, Member
from branchlight.source.identifiers import camel, words

KEYWORDS = frozenset(
    """abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native new
    null package private protected public return short static strictfp super switch synchronized this throw
    throws transient true try void volatile while yield _""".split()  # noqa: SIM905
)

_VERBS = frozenset(
    """accept add adjust advance allocate allow append apply archive are as ask assert assign attach bind
    book build buy call can cancel charge check choose clamp clean clear clone close collect combine compare
    compile compose compress compute concat connect consume contains convert copy count create decide decode
    decrement delete derive describe deserialize detect determine disable dispatch divide do does drain draw
    drop emit enable encode encrypt ends enqueue ensure equals escape eval execute exists expand extract
    fetch fill filter find finish fit flip flush fold for format from get grow guess handle has have
    increment init insert invoke is join keep load lock log look lookup make map mark match matches measure
    merge mix move multiply must need needs new next of offer open pack pad parse pay peek perform persist
    pick place poll pop post prepare print process produce publish push put read receive record reduce
    refresh register reject release remember remove render repeat replace report request require reserve
    reset resize resolve restart restore resume retain retrieve retry reverse review revoke round run save
    scan search seek select sell send set shift should show sign skip solve sort split start starts stop
    store strip submit subtract supply supports swap take test throw to transfer transform trim try unescape
    unpack unwrap update use value visit walk was wish with withdraw wrap write
    evict nack postpone
    ack approve assemble cleanup complete confirm deploy destroy download dump end export import install
    launch list login logout pause pull query redirect rename repair requeue rollback schedule subscribe
    suspend sync undeploy unlock unregister upgrade upload""".split()  # noqa: SIM905
)
_NOT_COMMANDS = frozenset(
    "are can check for from get have must need new next of should test to value with".split()  # noqa: SIM905
)
_JOINS = frozenset({"by", "for", "from", "of", "to", "with", "as", "at", "or", "and", "if", "in"})
_VERB_ENDINGS = re.compile(r"..(ise|ize|ify)$|....ate$")


def is_verb(word: str) -> bool:
    return word in _VERBS or bool(_VERB_ENDINGS.search(word))


def third_person(verb: str) -> str | None:
    """None for a word that opens a question, as `has` and `contains` do, or that is no plain verb."""
    if verb in _NOT_COMMANDS or (verb.endswith("s") and not verb.endswith("ss")):
        return None
    return verb + "es" if verb.endswith("o") else plural(verb)


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if re.search("(ch|sh|s|x)$", noun) else "s")


def infinitive(verb: str) -> str:
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return re.sub(r"(?<=ch|sh|ss)es$|(?<=[xo])es$|s$", "", verb)


def property_words(accessor: str) -> list[str]:
    """`getUnitPrice` and `setUnitPrice` are about unit, price."""
    parts = words(accessor)
    return parts[1:] if len(parts) > 1 and parts[0] in ("get", "set", "is", "to") else parts


def result_variable(method: str) -> str:
    """`fare` and `getFare` give a fare; `parse` gives a result."""
    parts = words(method)
    if len(parts) > 1 and parts[0] in ("get", "is", "compute", "calculate", "create", "build", "new"):
        parts = parts[1:]
    elif not parts or is_verb(parts[0]):
        return "result"
    name = camel(parts)
    return "result" if name in KEYWORDS or name[0].isdigit() or len(parts) > 3 or _JOINS & {*parts} else name


def _variable_for(simple_name: str) -> str:
    """`TicketCounter` is held in `ticketCounter`; a long name keeps its end."""
    parts = words(simple_name.removeprefix("ByteArray") if simple_name.endswith("putStream") else simple_name)
    cut = False
    while len(parts) > 1 and (len(camel(parts)) > 24 or parts[0].isdigit() or (cut and parts[0] in _JOINS)):
        parts, cut = parts[1:], True
    name = camel(parts)
    return "value" if not name or name in KEYWORDS or name[0].isdigit() else name


def name_after(type_: JType) -> str:
    if type_.dimensions:
        return {"byte": "bytes", "char": "chars"}.get(type_.name, "values")
    if type_.name == "java.lang.String":
        return "text"
    if type_.primitive or type_.variable or type_.name == OBJECT.name:
        return "value"
    if type_.name == "java.lang.Class":
        return "type"
    return _variable_for(type_.name.replace("$", ".").rpartition(".")[2])


def name_for(member: Member, at: int, actual: JType | None = None) -> str:
    parameter = member.parameters[at]
    is_handler = any(each.endswith("Mapping") for each in member.annotations)
    if parameter.name and not (is_handler and len(parameter.name) == 1 and not parameter.type.primitive):
        return parameter.name
    if member.name.startswith("set") and len(member.parameters) == 1:
        return camel(property_words(member.name))
    vague = parameter.type.variable or parameter.type.name == OBJECT.name
    return name_after(actual if actual and vague else parameter.type)


def with_article(noun: str) -> str:
    return f"{'an' if re.match('(?i)(?!us[aeiu]|uni|ur[il]|uu|ut)[aeiou]', noun) else 'a'} {noun}"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3].rstrip() + "..."


def answer_variable(method: str) -> str:
    """For what a stub's method returns."""
    name = result_variable(method)
    return "answer" if name == "result" else name


def captor_variable(method: Member, at: int, type_: JType) -> str:
    own = not type_.name.startswith("java.")
    return (name_after(type_) if own else name_for(method, at, type_)) + "Captor"
