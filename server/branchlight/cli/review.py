"""`branchlight review`."""

import json
from argparse import Namespace

from branchlight.api import review as reviewing
from branchlight.api.events import Call
from branchlight.api.expectations import Listed
from branchlight.api.targets import shown
from branchlight.cli.printer import Printer
from branchlight.cli.terminal import say
from branchlight.pipeline.wording import count


def review(options: Namespace) -> int:
    decisions = [*((name, None) for name in options.confirm or ()), *(options.correct or ())]
    listed = reviewing.run(reviewing.Review(options.targets, options.diff, decisions), Call(Printer().hear))
    if options.format == "json":
        print(json.dumps(reviewing.document_of(listed), indent=1))
    elif not decisions:
        _show(listed, "" if options.diff is None else " new or changed")
    return 0


def _show(listed: list[Listed], which: str) -> None:
    for each in listed:
        line = each.text.line_of(each.test.name_span.start)
        say((each.name, "bold"), (f"  {shown(each.path)}:{line}", "dim"))
        say(("  Input:    ", "dim"), each.test.comment.inputs)
        say(("  Expected: ", "dim"), each.test.comment.expected)
        if each.doubt:
            say(("  Doubtful: ", "dim"), (each.doubt, "yellow"))
    if listed:
        say(
            f"Only a run supports {count(len(listed), 'expectation')}.",
            " Use --confirm TEST, or --correct TEST VALUE.",
        )
    else:
        say(f"No{which} generated test has an observed expectation.")
