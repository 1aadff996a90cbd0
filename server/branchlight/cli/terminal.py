"""Colour and progress bars, both only on a terminal."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import TextIO

from branchlight.api.results import Level, Piece
from branchlight.errors import UserError
from branchlight.job import Job

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(*pieces: Piece, stream: TextIO | None = None) -> None:
    """Prints one line. Text is never read as markup, and no control character reaches the terminal."""
    stream = stream or sys.stdout
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    styled = [(_printable(text), style) for text, style in styled]
    # Plain text goes through `print`, which a progress bar redirects to above itself.
    if any(style for _, style in styled) and is_terminal(stream) and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.text import Text

        Console(file=stream, soft_wrap=True).print(Text.assemble(*styled))
    else:
        print("".join(text for text, _ in styled), file=stream, flush=True)


def complain(level: Level, problem: UserError) -> None:
    say((f"{level}: ", "bold red" if level == "error" else "bold yellow"), str(problem), stream=sys.stderr)


@contextlib.contextmanager
def progress(title: str) -> Iterator[Job]:
    """A job that reports to a bar on stderr. The bar vanishes when the job is done."""
    if not is_terminal(sys.stderr):
        yield Job()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(24), TimeElapsedColumn()
    detail = TextColumn("{task.fields[detail]}", markup=False)
    bar = Progress(*columns, detail, console=Console(stderr=True), transient=True, refresh_per_second=5)
    task = bar.add_task(_printable(title), total=None, detail="")

    def report(message: str, fraction: float | None) -> None:
        # `update` cannot go back to an unknown total, which makes the bar pulse.
        bar.tasks[0].total = None if fraction is None else 1
        bar.update(task, completed=min(fraction or 0, 0.99), detail=_printable(message))

    with bar:
        yield Job(report)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
