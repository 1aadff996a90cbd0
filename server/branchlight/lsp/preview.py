"""Lets the user drop single tests before they are inserted, in a client that offers that."""

from branchlight.api.interactive.dropping import keeping
from branchlight.lsp.documents import to_range
from branchlight.lsp.editor import Editor
from branchlight.pipeline.generated import Generated


async def previewed(editor: Editor, generated: Generated) -> Generated | None:
    """None if the user wants none of them."""
    if not editor.has_preview:
        return generated
    tests = [
        {"name": name, "range": to_range(generated.after, span, editor.encoding)}
        for name, span in generated.added.items()
    ]
    request = {"file": generated.path.name, "text": generated.after.content, "tests": tests}
    answer = await editor.server.protocol.send_request_async("branchlight/preview", request)
    kept = [name for name in generated.added if name in (answer or ())]
    return keeping(generated, kept) if kept else None
