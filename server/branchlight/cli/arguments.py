"""The commands and their flags. docs/interface.md describes them."""

import argparse
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from branchlight.cli.conflicts import conflict_in

_DESCRIPTION = "Shows which side of which Java condition no test takes, and writes the JUnit test."
_EXIT = "Exit status: 0 done, 1 a requested threshold was missed, 2 usage or set-up error."
_TARGET = "a folder, a Java file or FILE:LINE"

Parser = argparse.ArgumentParser


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Ends the process, with status 2, on a usage error."""
    parser, commands = build_parser()
    options, extra = parser.parse_known_args(argv)
    command = commands[options.command]
    # argparse takes only the first run of targets, and would refuse `A.java --seed 1 B.java`.
    if extra and (not hasattr(options, "targets") or any(word.startswith("-") for word in extra)):
        command.error(f"unrecognized arguments: {' '.join(extra)}")
    if extra:
        options.targets = [*options.targets, *extra]
    if options.command in ("explain", "generate") and not options.targets and options.diff is None:
        command.error(f"name a TARGET ({_TARGET}), or use --diff")
    if conflict := conflict_in(options):
        command.error(conflict)
    return options


def build_parser() -> tuple[Parser, dict[str, Parser]]:
    """The whole, and each command's own."""
    parser = Parser(prog="branchlight", description=_DESCRIPTION, epilog=_EXIT, allow_abbrev=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True, prog=parser.prog)

    def command(name: str, operands: str, summary: str) -> Parser:
        # The usual usage lists every flag, and would bury an error's one line.
        usage = f"%(prog)s {operands}".strip()
        return commands.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)

    _coverage(command("coverage", "[TARGET...] [options]", "run the tests; list what they miss"))
    _explain(command("explain", "TARGET... [options]", "find inputs for what the tests miss; write nothing"))
    _generate(command("generate", "TARGET... [options]", "find inputs, verify them and write tests"))
    summary = "list the expectations that only a run supports, most doubtful first"
    _review(command("review", "[TARGET...] [options]", summary))
    _refresh(
        command("refresh", "[TARGET...] [options]", "update the observed expectations that no longer hold")
    )
    summary = "show the inputs on which a change alters behaviour, or prove that there are none"
    _compare(command("compare", "REF [TARGET...] [options]", summary))

    summary = "judge tests that anyone wrote: do they pass, stay the same, and notice a fault"
    _check(command("check", "[TEST_FILE...] [options]", summary))

    doctor = command(
        "doctor", "[FOLDER] [options]", "show what was found, what is missing and how to mend it"
    )
    doctor.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help="default: this folder")
    _add_format(doctor)

    completion = command("completion", "bash|zsh|fish", "print a script that completes these commands")
    completion.add_argument("shell", choices=["bash", "zsh", "fish"], help="the shell that will load it")

    serve = command("serve", "", "run the language server, on stdio")
    serve.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)  # some clients always pass it

    mcp = command("mcp", "[FOLDER]", "serve coding agents by the Model Context Protocol, on stdio")
    meaning = "only projects in it are served (default: this folder)"
    mcp.add_argument("folder", nargs="?", default=".", metavar="FOLDER", help=meaning)
    return parser, dict(commands.choices)


def _coverage(parser: Parser) -> None:
    _add_targets(parser, f"{_TARGET} (default: this folder)", "html", "sarif", "lcov", "cobertura")
    for flag, meaning in {
        "--fail-under": "exit with 1 if fewer branches are known to be covered; dead ones do not count",
        "--fail-under-mutation": "exit with 1 if fewer mutants are killed; equivalent ones do not count",
    }.items():
        percentage = _checked(Decimal, "a percentage, from 0 to 100", lambda value: 0 <= value <= 100)
        parser.add_argument(flag, type=percentage, metavar="PERCENT", help=meaning)
    _add_solving(parser)
    for flag in ("--model", "--model-url"):  # so that the error can say why not
        parser.add_argument(flag, help=argparse.SUPPRESS)


def _explain(parser: Parser) -> None:
    _add_targets(parser, _TARGET, "html", "sarif")
    group = parser.add_argument_group("instead of the gaps").add_mutually_exclusive_group()
    group.add_argument("--table", action="store_true", help="print each method's decision table")
    group.add_argument(
        "--paths",
        action="store_true",
        help="list each method's paths as valid, infeasible, division by zero or unknown",
    )
    group.add_argument(
        "--follow", metavar="PATH", help="find an input that takes this path, written as --paths prints it"
    )
    _add_solving(parser)
    _add_model(parser)


def _generate(parser: Parser) -> None:
    _add_targets(parser, _TARGET)
    _add_dry_run(parser)
    parser.add_argument(
        "--parameterized",
        action="store_true",
        help="write each method's decision table as one parameterized test (JUnit 5)",
    )
    _add_solving(parser)
    _add_model(parser).add_argument(
        "--description", metavar="TEXT", help="what the code should do, where no Javadoc says so"
    )


def _review(parser: Parser) -> None:
    meaning = "a folder, a test class or the class that it tests (default: this folder)"
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=meaning)
    _add_format(parser)
    _add_test_diff(parser)
    parser.add_argument("--confirm", action="append", metavar="TEST", help="mark its expectation confirmed")
    parser.add_argument(
        "--correct",
        action="append",
        nargs=2,
        metavar=("TEST", "VALUE"),
        help="expect VALUE instead: a Java literal, or throws and a type",
    )


def _refresh(parser: Parser) -> None:
    _add_targets(parser, f"{_TARGET} (default: this folder)")
    _add_dry_run(parser)


def _compare(parser: Parser) -> None:
    parser.add_argument("ref", metavar="REF", help="compare with the commit at which this branch left REF")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{_TARGET} (default: this folder)")
    _add_format(parser, "markdown", "html", "sarif")
    parser.add_argument("--expect-same", action="store_true", help="exit with 1 if anything differs")
    parser.add_argument("--write-tests", action="store_true", help="write a test of each new behaviour")
    group = parser.add_argument_group("solving")
    _add_budget_and_seed(group)
    _add_jobs(group, "1")


def _check(parser: Parser) -> None:
    meaning = "a test class, FILE:LINE for one test, or a folder (default: this folder)"
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=meaning)
    _add_format(parser)
    _add_test_diff(parser)
    parser.add_argument(
        "--expect-pass", action="store_true", help="exit with 1 unless every result is passes"
    )
    parser.add_argument(
        "--expect-kills", action="store_true", help="as --expect-pass, and also if a test kills no mutant"
    )
    _add_budget(parser)


def _add_test_diff(parser: Parser) -> None:
    parser.add_argument(
        "--diff", metavar="REF", help="only tests written or changed since this branch left REF"
    )


def _add_dry_run(parser: Parser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print a diff; write nothing")


def _add_format(parser: Parser, *more: str) -> None:
    formats = ["text", "json", *more]
    listed = f"text (the default), {', '.join(formats[1:])}"
    parser.add_argument("--format", choices=formats, default="text", metavar="FORMAT", help=listed)


def _add_targets(parser: Parser, meaning: str, *formats: str) -> None:
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=meaning)
    _add_format(parser, *formats)
    parser.add_argument("--diff", metavar="REF", help="only what has been touched since this branch left REF")
    parser.add_argument("--rerun", action="store_true", help="run all tests again, and resume nothing")


def _add_solving(parser: Parser) -> None:
    group = parser.add_argument_group("solving")
    group.add_argument(
        "--criterion",
        choices=["statement", "branch", "mutation"],
        metavar="NAME",
        help="what tests must cover: statement, branch or mutation (default: the setting criterion, branch)",
    )
    _add_budget_and_seed(group)
    group.add_argument(
        "--evaluations",
        type=_whole(),
        metavar="N",
        help="inputs to try per class: a budget in work, for repeatable runs",
    )
    group = parser.add_argument_group("many classes")
    _add_jobs(group, "for a folder, as many as fit the machine")
    group.add_argument(
        "--shard",
        type=_checked(_shard, "I/N with I from 1 to N, such as 2/4", lambda pair: 1 <= pair[0] <= pair[1]),
        default=(1, 1),
        metavar="I/N",
        help="only part I of N; no two parts write the same file",
    )


def _add_budget(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--budget",
        type=_checked(float, "a number of seconds above 0, up to a day", lambda value: 0 < value <= 86_400),
        metavar="SECONDS",
        help="wall time per class (default: the setting budgetSeconds, 30)",
    )


def _add_budget_and_seed(group: argparse._ArgumentGroup) -> None:
    _add_budget(group)
    group.add_argument(
        "--seed",
        type=_checked(int, "a whole number", lambda _: True),
        metavar="N",
        help="for the search (default: the setting seed, 0)",
    )


def _add_jobs(group: argparse._ArgumentGroup, default: str) -> None:
    group.add_argument(
        "--jobs", type=_whole(), metavar="N", help=f"classes to work on at once (default: {default})"
    )


def _add_model(parser: Parser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("language model")
    group.add_argument(
        "--model",
        type=_checked(str.strip, "a model's name", bool),
        metavar="NAME",
        help="a model for what Z3 and the search leave; sends it your source",
    )
    group.add_argument(
        "--model-url", metavar="URL", help="a gateway or local server that speaks Anthropic's Messages API"
    )
    group.add_argument(
        "--max-cost",
        type=_checked(float, "an amount of dollars", _is_amount),
        metavar="DOLLARS",
        help="the most that this run may spend (default: 5)",
    )
    group.add_argument(
        "--model-prices",
        type=_checked(
            lambda word: [float(part) for part in word.split(",")],
            "two amounts of dollars, such as 3,15",
            lambda prices: len(prices) == 2 and all(map(_is_amount, prices)),
        ),
        metavar="IN,OUT",
        help="dollars for a million input and output tokens",
    )
    group.add_argument(
        "--show-prompts", action="store_true", help="print what would be sent; send and write nothing"
    )
    return group


def _whole() -> Callable[[str], Any]:
    return _checked(int, "a whole number above 0", lambda value: value > 0)


def _shard(word: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+)/(\d+)", word)):
        raise ValueError(word)
    return int(found[1]), int(found[2])


def _is_amount(value: float) -> bool:
    return 0 <= value < float("inf")


def _checked(kind: Callable[[str], Any], expected: str, fits: Callable[[Any], bool]) -> Callable[[str], Any]:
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
