"""Which methods keep their behaviour: those whose own change is harmless, and that can reach no other.

The methods are first all taken to be the same, and those that would then rest on one that is not are
dropped until none is left to drop. That is sound for methods that call each other, by induction on the
depth of calls.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from branchlight.candidate.types import STRING, simple_name
from branchlight.solve.equivalence import library
from branchlight.solve.equivalence.answers import Answer, Proof
from branchlight.solve.revisions.changes import Change, ChangedFile
from branchlight.solve.revisions.members import Member, key_of
from branchlight.solve.symbolic.tree import IMMUTABLE, Node

_CALLS = ("METHOD_INVOCATION", "NEW_CLASS", "MEMBER_REFERENCE")


class Proofs:
    def __init__(
        self,
        files: Sequence[ChangedFile],
        changes: Sequence[Change],
        answers: Mapping[str, Answer],
        other_change: str | None,
    ) -> None:
        """`other_change` names something besides these files that is not as it was, such as a resource."""
        self._revisions = (
            {key: member for file in files for key, member in file.old_members.items()},
            {key: member for file in files for key, member in file.new_members.items()},
        )
        self._edited = {key for file in files if file.old for key in file.edited()}
        # Two modules may each hold a class of one name, and an answer would not say which it is about.
        homes = Counter(key for file in files for key in file.new_members)
        self._proofs = {
            key: each for key, each in answers.items() if isinstance(each, Proof) and homes[key] == 1
        }
        self._redeclared = {
            name: f"the declaration of `{simple_name(name)}`" for file in files for name in file.redeclared()
        }
        self._other_change = other_change or next(iter(self._redeclared.values()), None)
        self.same = set(self._proofs)
        """The keys of the methods that behave as they did."""
        self.doubts: dict[str, str] = {}
        """For a method whose own change is harmless, the other change that it may reach."""
        while doubts := self._doubts():
            self.doubts |= doubts
            self.same -= doubts.keys()
        self.absorbed = self._absorbed()
        """Private methods whose every caller is the same with them, as they are in each revision."""
        self.same |= {change.key for change in changes if self.is_absorbed(change)}

    def is_absorbed(self, change: Change) -> bool:
        return all(each.key in self.absorbed for each in (change.old, change.new) if each)

    def _doubts(self) -> dict[str, str]:
        unproved = sorted(self._edited - self.same - self._absorbed())
        anywhere = next((self._name(key) for key in unproved if self._is_noticeable(key)), self._other_change)
        return {key: doubt for key in self.same if (doubt := self._doubt(key, anywhere))}

    def _absorbed(self) -> set[str]:
        followed = {key for each in self.same for key in self._proofs[each].followed}
        unfollowed = {key for each in self.same for key in self._proofs[each].unfollowed}
        helpers = {
            key for key in followed - unfollowed - self.same if all(map(_is_helper, self._versions(key)))
        }
        while exposed := {
            key
            for members in self._revisions
            for caller, member in members.items()
            if caller not in self.same and caller not in helpers
            for key in member.mentions & helpers
        }:
            helpers -= exposed
        return helpers

    def _is_noticeable(self, key: str) -> bool:
        """Whether code that has not changed could come to it, by a virtual call or by reflection."""
        old, new = (members.get(key) for members in self._revisions)
        if member := None if old and new else old or new:
            inert = member.is_method or member.symbol.constant is not None
            return not (
                inert and not member.annotations and (member.is_private or (member.is_static and not old))
            )
        return True

    def _doubt(self, key: str, anywhere: str | None) -> str | None:
        proof = self._proofs[key]
        seen = {(key, True)}
        pending = [(key, True)]
        for current, followed in pending:
            for used in (each for version in self._versions(current) for each in self._uses(version)):
                if used is None:
                    if anywhere:
                        return anywhere
                    continue
                member = next(self._versions(used))
                if not member.is_method and member.owner.name in self._redeclared:
                    return self._redeclared[member.owner.name]
                within = followed and used in proof.followed and used not in proof.unfollowed
                if not within and used in self._edited and used not in self.same:
                    return self._name(used)
                if (within or used not in self.same) and (used, within) not in seen:
                    seen.add((used, within))
                    pending.append((used, within))
        return None

    def _uses(self, member: Member) -> Iterator[str | None]:
        """The members whose code may run, or has run, for this one. None stands for any code at all."""
        if member.is_constructor or not member.is_method:
            for other in (each for members in self._revisions for each in members.values()):
                if other.owner.name == member.owner.name and _prepares(other, member):
                    yield other.key
        for node in member.node.walk():
            symbol = node.symbol
            named = node.kind in _CALLS or (
                symbol.kind in ("FIELD", "ENUM_CONSTANT") and node is not member.node
            )
            if named and symbol.constant is None and symbol.name not in ("this", "super", "class"):
                target = next(self._versions(key_of(symbol)), None)
                if target:
                    yield target.key
                if not _is_closed(node, target):
                    yield None
            elif _calls_implicitly(node):
                yield None

    def _versions(self, key: str) -> Iterator[Member]:
        return (members[key] for members in self._revisions if key in members)

    def _name(self, key: str) -> str:
        member = next(self._versions(key))
        return f"`{simple_name(member.owner.name)}.{member.name}`"


def _is_helper(member: Member) -> bool:
    return member.is_method and member.is_private and not member.annotations


def _prepares(other: Member, member: Member) -> bool:
    """A constructor runs all the initialisers of an object, and a block may fill any field of its kind."""
    if other.is_method or other.is_static != member.is_static or other.symbol.constant is not None:
        return False
    return member.is_constructor or other.node.kind == "BLOCK"


def _is_closed(node: Node, target: Member | None) -> bool:
    """Whether it is known which code a call, or the use of a field, runs."""
    symbol = node.symbol
    if node.kind not in _CALLS:
        return bool(target) or not symbol.static or symbol.owner.startswith("java.")
    if target:
        return target.has_fixed_target and target.has_body
    given = [each.type for each in node.all("arguments") if each.kind != "NULL_LITERAL"]
    return library.is_self_contained(symbol, symbol.parameters if node.kind == "MEMBER_REFERENCE" else given)


def _calls_implicitly(node: Node) -> bool:
    if node.kind in ("PLUS", "PLUS_ASSIGNMENT") and node.type == STRING.name:
        return any(each.type not in IMMUTABLE for each in node.children)
    if node.kind == "ENHANCED_FOR_LOOP":
        return not node["expression"].type.endswith("[]")
    if node.kind == "ASSERT":
        return bool((detail := node.get("detail")) and detail.type not in IMMUTABLE)
    return node.kind == "DECONSTRUCTION_PATTERN" or bool(node.all("resources"))
