"""The commands that a session runs: from flags to a request, and from its events and result to output."""

import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from pathlib import Path

from branchlight.api import events
from branchlight.api.json_report import document_of
from branchlight.api.process import ENDED_BY_SIGNAL
from branchlight.api.requests import Request
from branchlight.api.results import Results
from branchlight.api.session import Session
from branchlight.cli import check_report
from branchlight.cli.comparing import formats as comparisons
from branchlight.cli.comparing.markdown import as_markdown
from branchlight.cli.coverage_reports import as_cobertura, as_lcov
from branchlight.cli.printer import Printer
from branchlight.cli.sarif import as_sarif
from branchlight.cli.terminal import is_terminal, say
from branchlight.cli.text_report import TextReport
from branchlight.errors import UserError
from branchlight.job import Job


def run(options: Namespace) -> int:
    if options.format == "html" and sys.stdout.isatty():
        raise UserError("--format html prints a whole page.", "Send it to a file: add `> report.html`.")
    request = request_of(options)
    # A dry run's stdout holds the diff alone, so that it can be piped.
    stream = sys.stderr if request.dry_run else sys.stdout
    text = TextReport(request.command, request.dry_run, stream, request.replaces_solving)
    by_file = options.format == "text" and request.command not in ("compare", "check")
    call = events.Call(Printer(text if by_file else None).hear)
    with closing(Session()) as session, _stopped_by_ctrl_c(call.job):
        results = session.run(request, call)
    if options.format != "text":
        # As bytes: a pipe's own encoding and line ends vary with the system.
        sys.stdout.buffer.write(f"{_formatted(results, options.format)}\n".encode(errors="replace"))
    elif by_file and (results.files or not results.failed):
        text.total(results)
    elif results.tests is not None and (results.tests or not results.failed):
        for line in check_report.as_text(results.tests):
            say(*line)
    elif results.comparisons and (not results.failed or comparisons.rows_of(results.comparisons)):
        for line in comparisons.as_text(results.comparisons, request.ref):
            say(*line)
    if call.job.finishing:
        return ENDED_BY_SIGNAL + signal.SIGINT
    if results.failed:
        return 2
    for message in results.shortfalls:
        say((message, "bold red"), stream=sys.stderr)
    return int(results.unmet)


@contextmanager
def _stopped_by_ctrl_c(job: Job) -> Iterator[None]:
    def stop(*_: object) -> None:
        job.stop()
        if job.cancelled:
            raise KeyboardInterrupt
        # Not by `print`, which the signal may have interrupted. It may also have ended the reader.
        with suppress(OSError):
            os.write(2, b"\nStopping. The tests found so far are being verified; Ctrl-C again drops them.\n")

    before = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, before if before == signal.SIG_IGN else stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def request_of(options: Namespace) -> Request:
    flags = {each.name: getattr(options, each.name) for each in fields(Request) if each.name in options}
    here = Path.cwd().resolve() if options.format == "text" else None
    return Request(
        **flags, patch_from=here, with_coverage=options.format == "markdown", previews=is_terminal(sys.stderr)
    )


def _formatted(results: Results, form: str) -> str:
    if form == "json":
        return json.dumps(document_of(results), indent=1)
    if results.comparisons is not None:
        write = {"sarif": comparisons.as_sarif, "html": comparisons.as_html, "markdown": as_markdown}
        return write[form](results.comparisons, results)
    if form == "html":
        from branchlight.cli.html_report.page import as_html  # Graphviz is slow to load

        return as_html(results)
    return {"lcov": as_lcov, "cobertura": as_cobertura, "sarif": as_sarif}[form](results)
