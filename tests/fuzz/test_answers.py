from branchlight.llm.reply import read_answer
from branchlight.solve.model.answers import Java, Proposal
from branchlight.solve.model.snippet import Refused, snippet_of
from branchlight.source.masking import skeleton
from tests.fuzz.mangling import mangled

STATEMENTS = [
    "Cart cart = new Cart(\"a\\\"b\"); // it's empty\ncart.add(new int[] {1, 2}, '}');",
    'String text = """\n  a { b\n  """; /* } */ Runnable r = () -> { log(text); };',
    'for (int i = 0; i < 3; i++) { if (i > 1) { result.add(tempDir.resolve("\\u0041")); } }',
]


def test_any_reply_gives_an_answer_that_can_be_stored_or_none():
    sound = [Proposal(why="é", arrange=each, act="cart.total()").model_dump_json() for each in STATEMENTS]
    answers = [
        read_answer(text, Proposal) for _, text in mangled([f"So:\n```json\n{s}\n```" for s in sound], 1000)
    ]
    assert None in answers
    assert any(answers)
    for answer in filter(None, answers):
        assert Proposal.model_validate_json(answer.model_dump_json()) == answer


def test_java_that_is_accepted_cannot_leave_its_method():
    accepted = 0
    for _, arrange in mangled(STATEMENTS, 1500):
        try:
            snippet = snippet_of(Java(arrange=arrange, act="cart.total()"), junit5=True)
        except Refused:
            continue
        accepted += 1
        code, depth = skeleton(f"{snippet.code}\nEND").decode(), 0
        assert code.endswith("cart.total();\nEND"), arrange
        for character in code:
            depth += (character in "([{") - (character in ")]}")
            assert depth >= 0, arrange
        assert depth == 0, arrange
    assert accepted > 200
