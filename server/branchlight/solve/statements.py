"""The statements that a test of every branch may still never run."""

from collections.abc import Iterator

from branchlight.source.sites import CatchSite
from branchlight.source.structure import Method
from branchlight.source.text import Text


def unforced_lines(method: Method, text: Text) -> Iterator[int]:
    """The line that starts each lambda's block, and the one that ends each `try` block that has a catch.

    `find(id).map(user -> {...})` holds no branch, and yet the lambda is what the method is for.
    """
    origin = method.span.start
    spans = sorted(site.span for site in method.sites.statements)
    lambdas = [(node.start, node.end) for node in method.cfg.nodes if node.kind == "lambda"]
    chosen = [next((span for span in spans if start < span.start < end), None) for start, end in lambdas]
    ends: dict[int, int] = {}
    for decision, site in zip(method.decisions, method.sites.decisions, strict=False):
        if isinstance(site, CatchSite):
            ends.setdefault(site.attempt, decision.span.start - origin)
    for start, end in ends.items():
        chosen.append(next((span for span in reversed(spans) if start <= span.start < end), None))
    for span in filter(None, chosen):
        if not text.slice(span.shifted(origin)).startswith("throw "):
            yield text.line_of(origin + span.start)
