"""The commands and their flags. docs/interface.md describes them."""

import argparse
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

_DESCRIPTION = "Shows which side of which Java condition no test takes, and writes the JUnit test."
_EXIT = "Exit status: 0 done, 1 a requested threshold was missed, 2 usage or set-up error."
_TARGET = "a folder, a Java file or FILE:LINE"


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Ends the process, with status 2, on a usage error."""
    parser = argparse.ArgumentParser(
        prog="branchlight", description=_DESCRIPTION, epilog=_EXIT, allow_abbrev=False
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.set_defaults(dry_run=False, fail_under=None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    serve = command("serve", "run the language server, on stdio")
    serve.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # some clients always pass it

    coverage = command("coverage", "run the tests; list what they miss")
    coverage.add_argument("targets", nargs="*", metavar="TARGET", help=f"{_TARGET} (default: this folder)")
    _add_format(coverage, "lcov", "cobertura", "sarif")
    coverage.add_argument(
        "--fail-under",
        type=_number(Decimal, "a percentage, from 0 to 100", lambda value: 0 <= value <= 100),
        metavar="PERCENT",
        help="exit with 1 if fewer branches are covered; dead ones do not count",
    )
    _add_shared(coverage)

    explain = command("explain", "find inputs for what the tests miss; write nothing")
    generate = command("generate", "find inputs, verify them and write tests")
    for solving, formats in ((explain, ["sarif"]), (generate, [])):
        solving.add_argument("targets", nargs="*", metavar="TARGET", help=_TARGET)
        _add_format(solving, *formats)
        _add_shared(solving)
    generate.add_argument("--dry-run", action="store_true", help="print a diff; write nothing")

    doctor = command("doctor", "show what was found, what is missing and how to mend it")
    doctor.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="default: this folder")
    _add_format(doctor)

    options, extra = parser.parse_known_args(argv)
    # argparse takes only the first run of targets, and would refuse `A.java --seed 1 B.java`.
    if extra and (not hasattr(options, "targets") or any(word.startswith("-") for word in extra)):
        commands.choices[options.command].error(f"unrecognized arguments: {' '.join(extra)}")
    if extra:
        options.targets = [*options.targets, *extra]
    if options.command in ("explain", "generate") and not options.targets and options.diff is None:
        commands.choices[options.command].error(f"name a TARGET ({_TARGET}), or use --diff")
    return options


def _add_format(parser: argparse.ArgumentParser, *more: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *more], default="text", help="default: text")


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--diff", metavar="REF", help="only the methods changed since this branch left REF")
    parser.add_argument("--rerun", action="store_true", help="run all tests, even if nothing has changed")
    group = parser.add_argument_group("solving")
    group.add_argument(
        "--budget",
        type=_number(float, "a number of seconds above 0, up to a day", lambda value: 0 < value <= 86_400),
        metavar="SECONDS",
        help="wall time per class (default: the setting budgetSeconds, 30)",
    )
    group.add_argument(
        "--evaluations",
        type=_number(int, "a whole number above 0", lambda value: value > 0),
        metavar="N",
        help="inputs to try per class: a budget in work, for repeatable runs",
    )
    group.add_argument("--seed", type=_number(int, "a whole number", lambda _: True), metavar="N")
    group.add_argument("--model", metavar="NAME", help="a language model (not available in this version)")
    group.add_argument("--model-url", metavar="URL", help="where that model is served")


def _number(kind: Callable[[str], Any], expected: str, fits: Callable[[Any], bool]) -> Callable[[str], Any]:
    def convert(word: str) -> Any:
        try:
            if fits(value := kind(word)):
                return value
        except (ValueError, ArithmeticError):
            pass
        raise argparse.ArgumentTypeError(f"{word!r} is not {expected}")

    return convert


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # slow to import, and no other path needs it

        print(f"branchlight {version('branchlight')}")
        parser.exit()
