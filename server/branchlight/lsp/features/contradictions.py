"""The two ways out of a contradiction. Its diagnostic comes with the other findings."""

from collections.abc import Iterator

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from branchlight.api.interactive.requests import AcceptBehaviour, AddFailingTest
from branchlight.lsp.feature import Call, Context, Feature
from branchlight.lsp.features.review import change_tests
from branchlight.source.text import Span

ADD_FAILING_TEST, ACCEPT = "branchlight.addFailingTest", "branchlight.acceptBehaviour"


def _key(call: Call) -> str:
    if not isinstance(key := call.argument.get("key"), str):
        raise JsonRpcInvalidParams("The key comes from the code action of a contradiction.")
    return key


async def _add_failing_test(call: Call) -> object:
    generated, saved = await call.ask("Writing a failing test", AddFailingTest(_key(call)))
    if generated and generated.added:
        return await call.insert(generated, saved)
    call.editor.tell("That failing test has been added already.")
    return None


async def _accept(call: Call) -> object:
    generated, saved = await call.ask("Accepting the current behaviour", AcceptBehaviour(_key(call)))
    if generated.added:
        return await call.insert(generated, saved)
    uri = await change_tests(call, "Accept current behaviour", generated, saved)
    call.editor.tell(f"Confirmed the test in {generated.path.name} that pins this behaviour.")
    return {"uri": uri, "tests": []}


def _code_actions(context: Context, span: Span) -> Iterator[lsp.CodeAction]:
    view, text = context.document.view, context.document.text
    lines = range(text.line_of(span.start), text.line_of(span.end) + 1)
    here = [
        found
        for found in (view.report.findings if view else ())
        if found.kind == "contradiction" and found.key and found.line in lines
    ]
    for found in here:
        which = f": {dict(found.details)['sentence']}" if here[1:] else ""
        for title, name in (("Add failing test", ADD_FAILING_TEST), ("Accept current behaviour", ACCEPT)):
            command = context.command(title + which, name, key=found.key)
            yield lsp.CodeAction(title=command.title, kind=lsp.CodeActionKind.QuickFix, command=command)


FEATURE = Feature(commands={ADD_FAILING_TEST: _add_failing_test, ACCEPT: _accept}, code_actions=_code_actions)
