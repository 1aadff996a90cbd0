"""`--diff REF`: what a branch has changed, as git tells it."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from branchlight.engine.report import Goal, Report
from branchlight.errors import UserError

_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--find-renames", "--no-relative")


@dataclass(frozen=True, slots=True)
class _Hunk:
    first: int
    count: int
    """Of new lines. With none, lines were deleted after `first`."""

    def touches(self, first: int, last: int) -> bool:
        if not self.count:
            return first <= self.first < last
        return self.first <= last and first < self.first + self.count


class Changes:
    """From where the branch left `ref` to the files as they are now, committed or not."""

    def __init__(self, folder: Path, ref: str) -> None:
        self._top = folder
        failure = UserError(f"{folder} is not in a git repository.", "Leave out --diff.")
        self._top = Path(self._git("rev-parse", "--show-toplevel", failure=failure).rstrip("\r\n")).resolve()
        failure = UserError(
            f"git finds no commit that HEAD shares with {ref!r}.",
            "Check the name. In CI, fetch that branch and enough history.",
        )
        self._base = self._git("merge-base", "--end-of-options", ref, "HEAD", failure=failure).strip()
        untracked = self._git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        self._names: dict[Path, list[str]] = {self._top / name: [] for name in untracked if name}
        """The names to diff each changed file by: two for one that moved, and none for a new one."""
        fields = iter(self._git("diff", *_PLAIN, "--name-status", "-z", self._base).split("\0")[:-1])
        for status in fields:
            names = [next(fields) for _ in range(2 if status[0] in "RC" else 1)]
            self._names[self._top / names[-1]] = names

    def __contains__(self, path: Path) -> bool:
        return path in self._names

    def touched(self, report: Report) -> set[Goal]:
        """Whole methods, as a changed statement can alter what any of their branches does."""
        source = report.source
        if not (names := self._names[source.path]):
            return set(report.states)
        flags = "--unified=0", "--inter-hunk-context=0", "--ignore-space-at-eol", "--text"
        diff = self._git("diff", *_PLAIN, *flags, self._base, "--", *names)
        hunks = [_Hunk(int(first), int(count or 1)) for first, count in _HUNK.findall(diff)]
        line_of = source.text.line_of
        return {
            goal
            for method in source.methods
            if any(hunk.touches(line_of(method.span.start), line_of(method.span.end)) for hunk in hunks)
            for goal in report.goals_of(method)
        }

    def _git(self, *arguments: str, failure: UserError | None = None) -> str:
        command = ["git", "--literal-pathspecs", *arguments]
        try:
            done = subprocess.run(command, cwd=self._top, stdin=subprocess.DEVNULL, capture_output=True)
        except FileNotFoundError:
            raise UserError(
                "--diff needs git, which was not found.", "Install it, or put it on PATH."
            ) from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0].rstrip(".")
            failure = failure or UserError(f"git {arguments[0]} failed.", "Check the repository.")
            raise UserError(failure.cause + (f" It said: {said}." if said else ""), failure.remedy)
        return done.stdout.decode("utf-8", "surrogateescape")
