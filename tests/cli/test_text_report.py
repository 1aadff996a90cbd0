"""The sums in the text report."""

import io
from pathlib import Path

from branchlight.cli.results import FileResult, Results
from branchlight.cli.text_report import TextReport
from branchlight.engine.generated import Generated
from branchlight.engine.report import Report
from branchlight.source.parser import parse
from branchlight.source.text import Span, Text
from tests.shop import STOCK


def test_a_new_test_for_a_covered_branch_adds_no_coverage():
    source = parse(Path("Stock.java"), Text(STOCK))
    low, high = source.branches
    report = Report(source, {low: "covered", high: "missed"}, {}, {})
    added = dict.fromkeys(("low", "high"), Span(0, 0))
    tests = {low: "StockTest#low", high: "StockTest#high"}
    generated = Generated(Path("StockTest.java"), "utf-8", None, (), Text(""), added, tests)
    said = io.StringIO()
    results = Results([Path()], [FileResult(report, [low, high], generated)])
    TextReport("generate", False, said, False).total(results)
    assert said.getvalue().strip() == "Wrote 2 tests. Branches covered: 1 (50%) before, 2 (100%) after, of 2."
