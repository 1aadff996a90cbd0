"""Words a proof so that a person can check it against the source."""

from collections.abc import Iterable, Mapping

from branchlight.solve.results import Infeasible
from branchlight.solve.symbolic.proof.facts import Fact
from branchlight.solve.symbolic.tree import Node
from branchlight.source.masking import one_line
from branchlight.source.text import Span, Text

_MOST_CLAUSES = 4
_LONGEST_QUOTE = 60


def explain(text: Text, goal: str, site: Node, core: Mapping[Fact, bool | None]) -> Infeasible:
    """`core` has the facts that the proof needs, each with the outcome that the way there requires."""
    assert site.decision
    outcome = next(branch.outcome for branch in site.decision.branches if branch.key == goal)
    own = facts_of(site, core)
    verdict = "reached" if not own else "taken" if site.decision.kind == "switch" else outcome
    why = grounds(text, goal, site, core, own)
    return Infeasible(f"never {verdict}: {why.reason}", why.conflicts)


def facts_of(site: Node, facts: Iterable[Fact]) -> list[Fact]:
    cases = site.all("cases")
    return [f for f in facts if (f.node is site and f.kind == "condition") or f.node in cases]


def grounds(
    text: Text, goal: str, site: Node, core: Mapping[Fact, bool | None], own: list[Fact]
) -> Infeasible:
    """`own` are the facts of the core that are the decision itself."""
    assert site.decision
    outcome = next(branch.outcome for branch in site.decision.branches if branch.key == goal)
    others = [fact for fact in core if fact not in own]
    switch = site.decision.kind == "switch"
    selector = _quote(text, site.decision.span)
    exhaustive = switch and own and all(core[fact] is False for fact in own)
    if exhaustive:  # that null throws goes without saying
        others = [fact for fact in others if fact.node is not site["expression"].bare]
    clauses = list(dict.fromkeys(_clause(text, fact, core[fact]) for fact in others))
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES - 1 :] = [f"{len(clauses) - _MOST_CLAUSES + 1} more places have a part in it"]
    if exhaustive:
        clauses.append(
            f"the {'' if outcome == 'no match' else 'other '}cases cover every value that {selector} can have"
        )
    elif not clauses and own:
        opposite = "false" if outcome == "true" else "true"
        clauses.append(
            f"{selector} cannot have that value" if switch else f"{selector} is {opposite} for all values"
        )
    elif not clauses:
        clauses.append("the code before it never gets this far")
    listed = f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if len(clauses) > 1 else clauses[0]
    return Infeasible(listed, tuple(dict.fromkeys(_span(fact) for fact in others)))


def _span(fact: Fact) -> Span:
    node = fact.node
    if fact.kind == "case":
        return Span(node.start, max(node.start, node.all("labels")[-1].end))
    return Span(node.start, node["initializer"].end) if node.kind == "VARIABLE" else node.span


def _quote(text: Text, span: Span) -> str:
    source = one_line(text.slice(span))
    return f"`{source[: _LONGEST_QUOTE - 1]}…`" if len(source) > _LONGEST_QUOTE else f"`{source}`"


def _clause(text: Text, fact: Fact, required: bool | None) -> str:
    line, code = f"line {text.line_of(fact.node.start)}", _quote(text, _span(fact))
    match fact.kind:
        case "assignment":
            return f"{line} has {code}"
        case "null" | "zero":
            return f"{line} throws if {code} is {fact.kind}"
        case "index":
            return f"{line} throws if {code} is out of range"
    verb = "tests" if required is None else "already requires" if required else "already rules out"
    return f"{line} {verb} {code}"
