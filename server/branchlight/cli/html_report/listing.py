"""One file's view: its source, a note under each line that has a gap, and its methods' pictures."""

import re
from collections.abc import Iterator, Mapping

from branchlight.api.display.marks import span_of
from branchlight.api.display.picture import Picture, picture_of
from branchlight.api.results import FileResult
from branchlight.cli.html_report.drawing import MOST_BOXES, drawing
from branchlight.cli.html_report.markup import Content, Html, prose, tag
from branchlight.pipeline import wording
from branchlight.pipeline.report import Goal, Report
from branchlight.source.masking import skeleton
from branchlight.source.paths import path_to
from branchlight.source.structure import Branch, Method

_COMMENT, _LITERAL, _MARKED = 1, 2, 4
_TOKEN = re.compile(rb'("[^"]*")|\s{2,}')
_RUN = re.compile(rb"(.)\1*", re.DOTALL)


def listing(file: FileResult) -> Html:
    report, source = file.report, file.report.source
    # Unsolved, the gaps behind a mark would only repeat it.
    gaps = file.gaps() if report.answers else file.marks()
    methods = dict.fromkeys(map(source.method_of, gaps))
    pictures = {method: picture_of(report, method) for method in methods if method.branches}
    places = {method: place for place, method in enumerate(pictures)}
    notes: dict[int, list[Html]] = {}
    for goal in gaps:
        method = source.method_of(goal)
        note = _gap(report, goal, pictures.get(method), places.get(method))
        notes.setdefault(source.text.line_of(span_of(goal).start), []).append(note)
    for finding in file.findings():
        title = tag("p", tag("b", f"{finding.kind.capitalize()}: "), prose(finding.message))
        notes.setdefault(finding.line, []).append(tag("aside", title, class_="note finding", tabindex=0))
    figures = [_figure(report, method, picture) for method, picture in pictures.items()]
    return tag(
        "div",
        tag("div", _lines(file, gaps, notes), class_="source"),
        tag("div", figures, class_="pictures") if figures else None,
        class_="listing",
    )


def _lines(file: FileResult, gaps: list[Goal], notes: Mapping[int, list[Html]]) -> Iterator[Content]:
    text, counted = file.report.source.text, file.lines()
    styles = _styles(text.content, gaps)
    for number in range(1, text.line_count + 1):
        span = text.line_span(number)
        if number == text.line_count and span.start == span.end:
            break
        runs = _RUN.finditer(styles, span.start, span.end)
        pieces = [_styled(text.content[run.start() : run.end()], run[0][0]) for run in runs]
        yield tag("pre", pieces, class_=file.report.lines.get(number) if number in counted else None)
        yield notes.get(number)


def _styles(content: str, gaps: list[Goal]) -> bytes:
    """One for each character. Only comments and literals get a look, so that coverage stands out."""
    styles = bytearray(len(content))
    for token in _TOKEN.finditer(skeleton(content)):
        start, end = token.span()
        if token[1] or not content[start:end].isspace():  # a skeleton's comments are blank
            styles[start:end] = bytes([_LITERAL if token[1] else _COMMENT]) * (end - start)
    for span in map(span_of, gaps):
        styles[span.start : span.end] = bytes(style | _MARKED for style in styles[span.start : span.end])
    return bytes(styles)


def _styled(text: str, style: int) -> Content:
    piece = tag("i", text) if style & _COMMENT else tag("span", text) if style & _LITERAL else text
    return tag("mark", piece) if style & _MARKED else piece


def _gap(report: Report, goal: Goal, picture: Picture | None, figure: int | None) -> Html:
    answer = report.answers.get(goal)
    rows: dict[str, Content] = {}
    if answer and answer.verdict == "infeasible":
        rows["Why"] = prose(answer.reason or "")
    elif answer:
        told = {"Inputs": answer.inputs, "Path": answer.path, "Then": answer.outcome}
        rows = {label: tag("code", value) for label, value in told.items() if value}
        if answer.reason:
            rows["Unknown" if answer.verdict == "unknown" else "No test"] = prose(answer.reason)
    route = own = caption = None
    if picture and isinstance(goal, Branch):
        method = report.source.method_of(goal)
        taken = [each for each in answer.taken if each.decision.method_key == method.key] if answer else []
        route = " ".join(map(str, sorted(picture.route(taken or path_to(method, goal)))))
        own = " ".join(str(place) for place, arrow in enumerate(picture.arrows) if arrow.branch == goal)
        caption = "the path that these inputs take" if taken else "the shortest path to this branch"
    dead = report.is_dead(goal)
    kinds = {"Path": "more", "Then": "more"}
    terms = [(tag("dt", k, class_=kinds.get(k)), tag("dd", rows[k], class_=kinds.get(k))) for k in rows]
    return tag(
        "aside",
        tag("p", tag("b", "Dead code: ") if dead else None, prose(wording.gap(report, goal))),
        tag("dl", terms) if rows else None,
        class_=f"note {'dead' if dead else 'missed'}",
        tabindex=0,
        data_figure=figure,
        data_route=route,
        data_own=own,
        data_caption=caption,
    )


def _figure(report: Report, method: Method, picture: Picture) -> Html:
    title = f"{method.owner}.{method.name}"
    body = (
        drawing(picture, report.source.text, title)
        if len(picture.boxes) <= MOST_BOXES
        else tag("p", f"With {len(picture.boxes)} steps, this method is too large to draw.")
    )
    return tag("figure", tag("figcaption", tag("code", title), tag("span")), tag("div", body), hidden="")
