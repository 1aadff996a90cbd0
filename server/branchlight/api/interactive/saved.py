"""Commands work on the saved code, and deliver an edit only while that code is still as it was."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from branchlight.api.display.marks import same_text
from branchlight.errors import UserError
from branchlight.pipeline.basis import Basis, overtaken
from branchlight.pipeline.generated import Generated
from branchlight.pipeline.report import Report
from branchlight.source.text import Text

Texts = Mapping[Path, Text]
"""The files that an editor holds, the one most lately saved last."""


@dataclass(frozen=True, eq=False)
class Saved:
    """A main source, as it was measured for a command."""

    report: Report
    _basis: Basis
    _open_texts: Callable[[], Texts]

    def require_unedited(self) -> None:
        source = self.report.source
        text = self._open_texts().get(source.path)
        if text is not None and not same_text(text.content, source.text.content):
            raise UserError(
                f"{source.path.name} was edited while its tests were being prepared, so no test was changed.",
                "Save it, then ask again.",
            )

    async def changed(self, generated: Generated | None) -> list[Path]:
        return await asyncio.to_thread(self._basis.changed, generated)

    async def require_current(self, generated: Generated) -> None:
        """Call it after the last wait for the user, just before the edit is made."""
        if changed := await self.changed(generated):
            raise overtaken(changed, generated)
        self.require_unedited()
