"""What the benchmarks' command lines share."""

import argparse
import sys
from collections.abc import Callable, Iterable
from multiprocessing import get_context
from pathlib import Path
from typing import NoReturn, TypeVar

from benchmarks import maven
from branchlight.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")


def add_work(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--work",
        type=lambda given: Path(given).resolve(),
        default=str(maven.WORK),
        metavar="FOLDER",
        help="default: benchmarks/work",
    )


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def side_by_side(function: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> list[Result]:
    """In `jobs` processes. One item's failure is raised only when the others are done."""
    with get_context("spawn").Pool(jobs) as pool:
        return pool.map(function, items, chunksize=1)


def exit_with(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except UserError as error:
        say(str(error))
        sys.exit(2)
