"""What the benchmarks' command lines share."""

import argparse
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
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
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        futures = [pool.submit(function, item) for item in items]
    return [future.result() for future in futures]


def exit_with(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except UserError as error:
        say(str(error))
        sys.exit(2)
