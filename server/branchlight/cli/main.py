"""The entry point. It imports a command's code only once that command is chosen, to start quickly."""

import contextlib
import io
import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from branchlight.cli.arguments import parse_arguments

SETUP_ERROR = 2
_ENDED_BY_SIGNAL = 128


def main(argv: Sequence[str] | None = None) -> int:
    options = parse_arguments(argv)
    _prepare_process(options.command == "serve")
    try:
        status = _run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted. Test files already written are complete.", file=sys.stderr)
        return _ENDED_BY_SIGNAL + signal.SIGINT
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return SETUP_ERROR
    except Exception as error:
        from branchlight.cli.terminal import complain
        from branchlight.engine.faults import as_message

        complain("error", as_message(error))
        return SETUP_ERROR
    return status


def _run(options: Namespace) -> int:
    if options.command == "serve":
        from branchlight.lsp.server import serve

        return serve()
    if options.command == "doctor":
        from branchlight.cli.doctor import doctor

        return doctor(options)
    from branchlight.cli.commands import analyse

    return analyse(options)


def _prepare_process(serving: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # source text may hold what the terminal lacks
    verbose = bool(os.environ.get("BRANCHLIGHT_DEBUG"))
    handler = logging.StreamHandler() if verbose or serving else logging.NullHandler()
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", handlers=[handler], level=logging.ERROR)
    logging.getLogger("branchlight").setLevel(logging.DEBUG if verbose else logging.INFO)
    # Leaving by an exception lets every `finally` end its workers and remove its scratch folders.
    for name in ("SIGTERM", "SIGHUP"):
        with contextlib.suppress(AttributeError):  # Windows has no SIGHUP
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), lambda number, _: sys.exit(_ENDED_BY_SIGNAL + number))
