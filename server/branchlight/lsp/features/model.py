"""The command `branchlight.prompts`, which shows what generating would send to the model."""

from lsprotocol import types as lsp

from branchlight.lsp.edits import show
from branchlight.lsp.feature import Call, Feature


async def _prompts(call: Call) -> object:
    editor, choice, description = call.editor, call.choice(), call.description()
    async with call.working("Preparing the prompts") as job:
        path = await call.project.session.prompts(call.document.path, choice, description, job)
    if not path:
        editor.tell("Nothing would be sent to the model for this.")
        return None
    start = lsp.Position(0, 0)
    if not await show(editor, path.as_uri(), lsp.Range(start, start)):
        editor.tell(f"The prompts are in {path}. Nothing was sent.")
    return {"uri": path.as_uri()}


FEATURE = Feature(commands={"branchlight.prompts": _prompts})
