"""A method's picture as SVG. Graphviz places it, knowing only sizes: it never sees the user's text."""

import json
import math
from collections import Counter
from typing import Any

from pygraphviz import AGraph
from rich.cells import cell_len

from branchlight.api.display.picture import Arrow, Box, Picture
from branchlight.cli.html_report.markup import Html, tag
from branchlight.source.text import Text

MOST_BOXES = 150
"""Layout time grows steeply, and nobody could read more."""

_CHARACTER = 7.25
"""The width of one at 12 pixels, in the widest of the usual monospaced fonts."""
_LINE = 16
_MARGIN = 8
_PER_INCH = 72
_WIDEST = 900
_SIGNS = {"missed": "\u2717 ", "dead": "\u2205 ", "unmeasured": "? ", "excluded": "\u2013 "}

Point = tuple[float, float]


def drawing(picture: Picture, text: Text, title: str) -> Html:
    """The arrows come first and in their order, for the page to light them by number."""
    layout = _layout(picture, "TB")
    if _width(layout) > _WIDEST:  # the arms of a long switch would shrink until none could be read
        layout = min(layout, _layout(picture, "LR"), key=_width)
    left, bottom, right, top = map(float, layout["bb"].split(","))

    def point(pair: str) -> Point:
        x, y = map(float, pair.split(","))
        return round(x - left + _MARGIN, 1), round(top - y + _MARGIN, 1)

    centres = {int(node["name"]): point(node["pos"]) for node in layout["objects"]}
    edges: dict[int, dict[str, Any]] = {int(edge["id"]): edge for edge in layout.get("edges", ())}
    arrows = []
    for place, arrow in enumerate(picture.arrows):
        if not (edge := edges.get(place)):
            arrows.append(tag("g", class_="arrow"))
            continue
        # The tip, then a spline. Graphviz now and then fails to route an edge, and it is then drawn straight.
        way = [point(pair.removeprefix("e,")) for pair in edge.get("pos", "").split(";")[0].split()]
        start, end = centres[arrow.source], centres[arrow.target]
        tip, *spline = way or [end, start, start, start, end]
        arrows.append(_arrow(arrow, spline, tip, point(edge["lp"]) if "lp" in edge else spline[0]))
    boxes = [_box(picture.boxes[place], centre, text) for place, centre in centres.items()]
    width, height = math.ceil(right - left + 2 * _MARGIN), math.ceil(top - bottom + 2 * _MARGIN)
    size = {"viewBox": f"0 0 {width} {height}", "width": width}
    return tag("svg", arrows, boxes, role="img", aria_label=f"The control flow of {title}", **size)


def _layout(picture: Picture, direction: str) -> dict[str, Any]:
    graph = AGraph(string=_dot(picture, _drawn(picture)), rankdir=direction)
    layout: dict[str, Any] = json.loads(graph.draw(format="json0", prog="dot"))
    return layout


def _width(layout: dict[str, Any]) -> float:
    return float(layout["bb"].split(",")[2])


def _drawn(picture: Picture) -> dict[int, Arrow]:
    """Less those from each `return` and `throw` to the end, which would make the picture twice as wide."""
    ways_out = Counter(arrow.source for arrow in picture.arrows)

    def only_ends(arrow: Arrow) -> bool:
        kinds = picture.boxes[arrow.source].kind, picture.boxes[arrow.target].kind
        return kinds == ("statements", "exit") and ways_out[arrow.source] == 1

    return {place: arrow for place, arrow in enumerate(picture.arrows) if not only_ends(arrow)}


def _dot(picture: Picture, arrows: dict[int, Arrow]) -> str:
    lines = ['nodesep=0.25; ranksep=0.3; node [shape=box, fixedsize=true, label=""]; edge [arrowsize=0.8]']
    targets = {arrow.target for arrow in arrows.values()}
    for place, box in enumerate(picture.boxes):
        if box.kind != "exit" or place in targets:
            width, height = _size(box)
            lines.append(f"{place} [width={width / _PER_INCH:.3f}, height={height / _PER_INCH:.3f}]")
    for place, arrow in arrows.items():
        # An empty table keeps room for the label, with no need of a font.
        size = f'width="{math.ceil(cell_len(_label(arrow)) * _CHARACTER) + 10}" height="{_LINE}"'
        room = f', label=<<table border="0" fixedsize="true" {size}><tr><td></td></tr></table>>'
        lines.append(f"{arrow.source} -> {arrow.target} [id={place}{room if arrow.label else ''}]")
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _size(box: Box) -> tuple[int, int]:
    lines = box.label.split("\n")
    padding = 30 if box.kind == "decision" else 20
    return math.ceil(max(map(cell_len, lines)) * _CHARACTER) + padding, len(lines) * _LINE + 10


def _label(arrow: Arrow) -> str:
    return _SIGNS.get(arrow.state, "") + arrow.label


def _box(box: Box, centre: Point, text: Text) -> Html:
    (x, y), (width, height) = centre, _size(box)
    left, top = round(x - width / 2, 1), round(y - height / 2, 1)
    if box.kind == "decision":
        side = height // 2
        outline = f"M{left} {y}l9-{side}h{width - 18}l9 {side}l-9 {side}h-{width - 18}z"
        shape = tag("path", d=outline)
    else:
        rounding = 3 if box.kind == "statements" else 13
        shape = tag("rect", x=left, y=top, width=width, height=height, rx=rounding)
    start = round(left + 10, 1) if box.kind == "statements" else x
    lines = [
        tag("text", line, x=start, y=round(top + 17 + row * _LINE, 1))
        for row, line in enumerate(box.label.split("\n"))
    ]
    kind = f"box {box.kind}{'' if box.reached else ' unreached'}"
    return tag("g", shape, lines, class_=kind, data_line=text.line_of(box.span.start))


def _arrow(arrow: Arrow, spline: list[Point], tip: Point, middle: Point) -> Html:
    x, y = spline[-1]
    across, down = (tip[1] - y) * 0.45, (x - tip[0]) * 0.45
    head = [tip, (x + across, y + down), (x - across, y - down)]
    return tag(
        "g",
        tag("path", d=f"M{_points(spline[:1])}C{_points(spline[1:])}"),
        tag("polygon", points=_points(head)),
        tag("text", _label(arrow), x=middle[0], y=round(middle[1] + 4, 1)) if arrow.label else None,
        class_=f"arrow {arrow.state}",
    )


def _points(points: list[Point]) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
