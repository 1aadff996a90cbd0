"""`python -m benchmarks.oracles`: the documented expectations and the contradictions of a corpus run."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks.command import add_work, exit_with
from branchlight.api.expectations import generated_in
from branchlight.errors import UserError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.oracles", description=__doc__)
    parser.add_argument("--run", default="latest", metavar="NAME", help="as given to benchmarks.corpus")
    add_work(parser)
    parser.add_argument("--sample", type=int, metavar="N", help="list only N contradictions, drawn at random")
    options = parser.parse_args(argv)
    print(report(options.work / "runs" / options.run / "branchlight", options.sample))
    return 0


def report(folder: Path, sample: int | None) -> str:
    outputs = [each for each in sorted(folder.glob("*/stdout.txt")) if each.stat().st_size]
    if not outputs:
        raise UserError(f"{folder} holds no results.", "Run `python -m benchmarks.corpus` first.")
    lines = ["| Class | Tests | Documented | Contradictions |", "|---|--:|--:|--:|"]
    total: Counter[str] = Counter()
    found = []
    for output in outputs:
        tests = list(generated_in(output.parent.glob("tests"), {}))
        own = [
            each for each in json.loads(output.read_bytes())["findings"] if each["kind"] == "contradiction"
        ]
        documented = sum(each.test.comment.origin == "documented" for each in tests)
        total.update(tests=len(tests), documented=documented)
        found += [f"- {Path(each['file']).name}:{each['line']}: {each['message']}" for each in own]
        if documented or own:
            lines.append(
                f"| {output.parent.name.rpartition('.')[2]} | {len(tests)} | {documented} | {len(own)} |"
            )
    lines.append(f"| All {len(outputs)} classes | {total['tests']} | {total['documented']} | {len(found)} |")
    listed = sorted(Random(0).sample(found, sample)) if sample and sample < len(found) else found
    return "\n".join([*lines, "", *listed])


if __name__ == "__main__":
    exit_with(main)
