"""Which members of a file have changed, and which methods a changed field or initialiser reaches."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from branchlight.candidate.types import simple_name
from branchlight.solve.revisions.members import Member, TypedFile, fingerprint


@dataclass(frozen=True, eq=False)
class Change:
    path: Path
    old: Member | None
    new: Member | None
    cause: Member | None = None
    """The changed field or initialiser that reaches it, where its own code is as it was."""
    obstacle: str | None = None
    """Why no input can be run on both revisions of it."""

    @property
    def member(self) -> Member:
        member = self.new or self.old
        assert member
        return member

    @property
    def key(self) -> str:
        return self.member.key

    def lines(self) -> set[int]:
        """Those of the new text that were edited, or that are next to deleted ones."""
        if not (self.old and self.new and self.new.is_written):
            return set()
        before, after = ([line.strip() for line in m.source.splitlines()] for m in (self.old, self.new))
        first = self.new.text.line_of(self.new.node.start)
        edits = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        return {
            first + line
            for kind, _, _, start, end in edits
            if kind != "equal"
            for line in (range(start, end) if start < end else (start - 1, start))
        }


@dataclass(frozen=True, eq=False)
class ChangedFile:
    path: Path
    old: TypedFile | None
    new: TypedFile | None

    @property
    def old_members(self) -> Mapping[str, Member]:
        return self.old.members if self.old else {}

    @property
    def new_members(self) -> Mapping[str, Member]:
        return self.new.members if self.new else {}

    def edited(self) -> list[str]:
        """The keys of the members that were added, removed or changed. Layout and comments are no change."""
        old, new = self.old_members, self.new_members
        return [key for key in {**new, **old} if not _is_same(old.get(key), new.get(key))]

    def callers_of(self, key: str) -> list[str]:
        """The methods of both revisions through which a private one is used, by way of others or not."""
        members, reached = self.new_members, [key]
        for callee in reached:
            if members[callee].is_private:
                reached += (k for k, m in members.items() if callee in m.mentions and k not in reached)
        return [k for k in reached[1:] if k in self.old_members and members[k].has_body]

    def redeclared(self) -> list[str]:
        """The classes with other supertypes, annotations, constants, supplied methods or order of set-up."""
        old, new = (file.headers if file else {} for file in (self.old, self.new))
        one_sided = self.old_members.keys() ^ self.new_members.keys()
        names = set()
        for key in self.edited():
            versions = [each[key] for each in (self.old_members, self.new_members) if key in each]
            listed = key in one_sided and versions[0].symbol.kind == "ENUM_CONSTANT"
            if listed or all(each.is_method and not each.is_written for each in versions):
                names.add(versions[0].owner.name)

        def shared(header: list[str]) -> list[str]:
            return [part for part in header if part not in one_sided]

        return [
            name for name in new if name in old and (name in names or shared(old[name]) != shared(new[name]))
        ]


def changes_in(
    files: list[ChangedFile], upstream: list[ChangedFile], inherits: Callable[[Member], bool]
) -> list[Change]:
    """Of one module, which depends on those that `upstream` is from.

    `inherits` says whether the old revision of a new method's class had one like it from a supertype.
    """
    changes = {change.key: change for file in files for change in _own_changes(file, inherits)}
    for cause in (cause for file in upstream for cause in _changed_state(file)):
        for path, old, new in _reached_by(cause, files):
            changes.setdefault(new.key, Change(path, old, new, cause))
    for file in files:
        for cause in _changed_state(file):
            reached = list(_reached_by(cause, files))
            for path, old, new in reached:
                changes.setdefault(new.key, Change(path, old, new, cause))
            holds_code = any(node.kind in ("METHOD", "LAMBDA_EXPRESSION") for node in cause.node.walk())
            if cause.key in file.edited() and cause.key in file.old_members and (holds_code or not reached):
                unread = None if holds_code else "no method reads it"
                changes[cause.key] = Change(file.path, file.old_members[cause.key], cause, obstacle=unread)
    return sorted(
        changes.values(), key=lambda change: (change.path, not change.new, change.member.node.start)
    )


def _is_same(old: Member | None, new: Member | None) -> bool:
    if not (old and new and old.fingerprint == new.fingerprint):
        return False
    if old.is_method:
        return old.tokens == new.tokens
    return old.annotations == new.annotations and ("transient" in old.tokens) == ("transient" in new.tokens)


def _own_changes(file: ChangedFile, inherits: Callable[[Member], bool]) -> Iterator[Change]:
    pairs = [(file.old_members.get(key), file.new_members.get(key)) for key in file.edited()]
    removed = [old for old, new in pairs if old and not new and old.is_method and old.is_written]
    for old, new in pairs:
        if not (new and new.is_method and new.has_body):
            continue
        if old and (old.is_written or new.is_written):
            yield Change(file.path, old, new)
        elif not old and inherits(new):
            yield Change(file.path, None, new)
        elif not old and new.is_written:
            earlier = _predecessor(new, removed)
            removed = [each for each in removed if each is not earlier]
            yield Change(file.path, earlier, new, obstacle=_novelty(earlier, new))
    for old in removed:
        yield Change(file.path, old, None, obstacle="it was removed")


def _predecessor(new: Member, removed: list[Member]) -> Member | None:
    """The method that had its name, or else its parameters and its body."""
    siblings = [old for old in removed if old.owner.name == new.owner.name and old.has_body]
    named = (old for old in siblings if old.symbol.name == new.symbol.name)
    alike = (
        old
        for old in siblings
        if old.symbol.descriptor == new.symbol.descriptor
        and fingerprint(old.node["body"]) == fingerprint(new.node["body"])
    )
    return next(named, None) or next(alike, None)


def _novelty(old: Member | None, new: Member) -> str:
    if not old:
        return "it is new, so there is nothing to compare it with"
    if old.name != new.name:
        return f"it was renamed from `{old.name}`, so no call fits both revisions"
    was = f"{'static ' * old.is_static}{simple_name(old.symbol.type)} " * (not old.is_constructor)
    parameters = ", ".join(map(simple_name, old.symbol.parameters))
    return f"its signature was `{was}{old.name}({parameters})`, so no call fits both revisions"


def _changed_state(file: ChangedFile) -> Iterator[Member]:
    """The fields and initialisers that were edited, and those that run a method which was."""
    old, new = file.old_members, file.new_members
    if not old:
        return
    edited = set(file.edited())
    stale = set(edited)
    while more := {key for key, each in new.items() if key not in stale and each.mentions & stale}:
        stale |= more
    for key, member in new.items():
        if not member.is_method and key in stale and (key in old or _is_block(member)):
            yield member
    yield from (old[key] for key in edited - new.keys() if _is_block(old[key]))


def _is_block(member: Member) -> bool:
    return member.node.kind == "BLOCK"


def _fields_used_by(block: Member, files: list[ChangedFile]) -> set[str]:
    """Those of its class that it, or a method that it calls, may fill."""
    own = {k: m for file in files for k, m in file.new_members.items() if m.owner.name == block.owner.name}
    used = set(block.mentions & own.keys())
    while (
        more := {key for each in used if own[each].is_method for key in own[each].mentions & own.keys()}
        - used
    ):
        used |= more
    return {key for key in used if not own[key].is_method and own[key].symbol.constant is None}


def _reached_by(cause: Member, files: list[ChangedFile]) -> Iterator[tuple[Path, Member, Member]]:
    fields = _fields_used_by(cause, files) if _is_block(cause) else {cause.key}
    for file in files:
        for key, member in file.new_members.items():
            if not (member.has_body and (old := file.old_members.get(key))):
                continue
            at_home = member.owner.name == cause.owner.name
            builds = at_home and member.is_constructor and not cause.is_static
            shares = at_home and cause.symbol.kind == "ENUM_CONSTANT" and not member.is_static
            reads = member.is_written and (member.mentions & fields or (shares and not member.is_constructor))
            if reads or (builds and member.is_written):
                yield file.path, old, member
