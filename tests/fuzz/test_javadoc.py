import re

from branchlight.solve.spec.contract import Returns, Satisfies
from branchlight.solve.spec.terms import RESULT_AT, Char, negation, truth
from tests.fuzz.mangling import mangled
from tests.oracles.contracts import contract_of
from tests.oracles.test_reading import CASES

VALUES = (None, 0, -1, 2**63 - 1, 0.5, float("inf"), float("nan"), True, "", "ab", Char(97), (), (1, None))
HEADINGS = [line.split(": ", 1) for line in CASES.splitlines() if line[:1].strip()]


def test_any_comment_is_read_and_its_clauses_can_be_judged():
    understood = 0
    for index, comment in mangled([comment.replace(" \\n ", "\n * ") for _, comment in HEADINGS], 1500):
        if "*/" in comment or "\\u" in comment:  # it would end the comment, or not be Java
            continue
        _, contract = contract_of(HEADINGS[index][0], comment)
        understood += any(clause.about for clause in contract)
        for clause in contract:
            assert 2 <= clause.line <= 3 + len(re.findall("[\r\n]", comment)), comment
            terms = [clause.when]
            terms += [clause.outcome.value] if isinstance(clause.outcome, Returns) else []
            terms += [clause.outcome.claim] if isinstance(clause.outcome, Satisfies) else []
            for turn in range(len(VALUES)):
                scene = {at: VALUES[(turn + at * index) % len(VALUES)] for at in range(RESULT_AT, 4)}
                for term in terms:
                    found = truth(term, scene)
                    assert truth(negation(term), scene) is (None if found is None else not found), comment
    assert understood > 300
