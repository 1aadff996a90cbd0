"""Shows a request's events as they come."""

import sys
from contextlib import ExitStack
from typing import assert_never

from branchlight.api import events
from branchlight.cli.terminal import complain, progress, say
from branchlight.cli.text_report import TextReport
from branchlight.job import Job


class Printer:
    def __init__(self, text: TextReport | None = None) -> None:
        self._text = text
        self._step = ExitStack()
        self._bar = Job()
        self._verified: set[str] = set()

    def hear(self, event: events.Event) -> None:
        match event:
            case events.StepStarted(title):
                self._bar = self._step.enter_context(progress(title))
            case events.Progress(message, fraction):
                self._bar.report(message, fraction)
            case events.StepEnded():
                self._step.close()
            case events.Notice(text):
                say(text, stream=sys.stderr)
            case events.Problem(level, error):
                complain(level, error)
            case events.Measured(files):
                if self._text:
                    self._text.expect(files)
            case events.Verified(tests):
                for test in (f"{tests.path.stem}#{name}" for name in tests.added):
                    if test not in self._verified:
                        self._verified.add(test)
                        say(f"Verified {test}", stream=sys.stderr)
            case events.FileDone(file, patch):
                if self._text:
                    self._text.file(file)
                if self._text and file.generated and patch:
                    # As bytes, for the diff to apply: the file's own encoding and line ends.
                    sys.stdout.buffer.write(patch.encode(file.generated.encoding, "surrogateescape"))
                    sys.stdout.buffer.flush()
            case _:
                assert_never(event)
