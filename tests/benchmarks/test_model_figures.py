"""The arithmetic of the model's figures, on made-up counts."""

import argparse

from benchmarks.corpus import model


def test_rates_are_over_all_classes_together():
    first = {"name": "m", "tests": 3, "compiled": 3, "ran": 2, "passed": 1, "repairRounds": 4, "cost": 0.5}
    second = {"name": "m", "tests": 1, "compiled": 0, "repairRounds": 5, "cost": 0.25, "pricesAssumed": True}
    lines = model.markdown([first, None, second], ["Overloaded.", "Overloaded."]).splitlines()
    rows = dict([cell.strip() for cell in line.split("|")[1:3]] for line in lines if "|" in line)
    assert rows["Compile rate"] == "75.0% of 4"
    assert rows["Run pass rate"] == "50.0% of 4"
    assert rows["Assertion pass rate"] == "25.0% of 4"
    assert rows["Mean repair rounds"] == "2.25"
    assert rows["Inputs that reached their target"] == "none"
    assert rows["Cost"] == "$0.75, at assumed prices"
    assert rows["2"] == "Overloaded."
    assert model.markdown([None], []) == ""


def test_only_the_flags_that_were_given_are_passed_on():
    parser = argparse.ArgumentParser()
    model.add_options(parser)
    assert model.flags(parser.parse_args(["--max-cost", "0", "--model", "m"])) == [
        "--model",
        "m",
        "--max-cost",
        "0",
    ]
