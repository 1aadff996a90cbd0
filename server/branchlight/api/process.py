"""What every process of the command line sets up first."""

import contextlib
import gc
import io
import locale
import logging
import os
import signal
import sys

from branchlight.llm.key import withhold_key

ENDED_BY_SIGNAL = 128

_YOUNG_OBJECTS = 10_000
"""A keystroke or a batch makes thousands that die at once. At Python's 700 they would live to be old."""

_ASCII = ("ANSI_X3.4-1968", "ASCII")
"""As glibc and musl name it."""


def prepare_process(serving: bool) -> None:
    withhold_key()
    gc.set_threshold(_YOUNG_OBJECTS, *(2, 2) if serving else (10, 10))  # a server must not keep its garbage
    _let_java_read_any_path()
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
                signal.signal(getattr(signal, name), lambda number, _: sys.exit(ENDED_BY_SIGNAL + number))


def _let_java_read_any_path() -> None:
    """On Linux, a JVM in the C locale or in one that is not installed can open only paths in ASCII."""
    if sys.platform != "linux":
        return
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "")  # as the JVM does
        only_ascii = locale.getencoding() in _ASCII
    except locale.Error:
        only_ascii = True
    finally:
        locale.setlocale(locale.LC_ALL, before)
    if only_ascii:
        os.environ["LC_ALL"] = "C.UTF-8"
