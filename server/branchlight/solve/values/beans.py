"""Which classes a container makes, and which of their parts a test replaces with mocks."""

import re

from branchlight.candidate.types import ClassInfo, JType, Member, has_variable
from branchlight.jvm.javac.catalog import Catalog
from branchlight.solve.values.recipes import RECIPES, is_jdk

REFLECTION_UTILS = "org.springframework.test.util.ReflectionTestUtils"

_INJECTION_MARKS = frozenset({"Autowired", "Inject", "Resource", "EJB", "PersistenceContext", "Value"})
_BEAN_MARKS = re.compile(r"Service|Component|Repository|(Rest)?Controller|Singleton|Stateless|\w+Scoped")
_BEAN_NAME = re.compile(
    r"(Service(Impl)?|Repository|Dao|DAO|Facade|Gateway|Template|Publisher|Sender|(Web|Http|Rest|Api)Client"
    r"|TemplateEngine|Manager|Producer|Scheduler)$"
)
_JDK_SERVICES = (
    "java.sql.",
    "javax.sql.",
    "java.net.http.",
    "javax.naming.",
    "java.util.concurrent.Executor",
)


def takes_injected_mocks(info: ClassInfo) -> bool:
    """Mockito's @InjectMocks fills the fields of an object that was made without arguments."""
    constructors = [member for member in info.members if member.kind == "constructor"]
    return not (info.outer or info.type_parameters or all(each.parameters for each in constructors))


class Beans:
    def __init__(self, catalog: Catalog, package: str, *, mockito: bool) -> None:
        self._catalog = catalog
        self._package = package
        self._mockito = mockito

    def is_bean(self, info: ClassInfo) -> bool:
        marked = any(_BEAN_MARKS.fullmatch(name.rpartition(".")[2]) for name in info.annotations)
        return marked or any(map(_is_marked, info.members))

    def is_collaborator(self, type_: JType) -> bool:
        """Whether a test would mock it. A value or an entity it would build."""
        info = self._mockable(type_)
        if not info or info.name in RECIPES or self._catalog.is_subtype(info.name, "java.lang.Throwable"):
            return False
        if is_jdk(info.name):
            return info.abstract and info.name.startswith(_JDK_SERVICES) and info.simple_name != "Executor"
        return info.kind == "interface" or self.is_bean(info) or bool(_BEAN_NAME.search(info.name))

    def collaborators(self, constructor: Member) -> tuple[int, ...]:
        return tuple(at for at, each in enumerate(constructor.parameters) if self.is_collaborator(each.type))

    def injected(self, info: ClassInfo) -> list[tuple[Member, bool]]:
        """The fields and setters that a container fills and a test can, each with whether it gets a mock."""
        marked = [
            member
            for name in self._catalog.ancestry(JType(info.name))
            if (ancestor := self._catalog.describe(name))
            for member in ancestor.members
            if _is_marked(member)
            and not (member.static or member.final)
            and (member.kind == "field" or (member.kind == "method" and len(member.parameters) == 1))
        ]
        reflects = bool(marked and self._catalog.describe(REFLECTION_UTILS))
        found = []
        for member in marked:
            type_ = member.parameters[0].type if member.parameters else member.type
            if has_variable(type_) or not self._catalog.accessible(type_, self._package):
                continue
            mockable = bool(self._mockable(type_))
            if self._catalog.accessible(member, self._package) or (reflects and member.kind == "field"):
                found.append((member, self.is_collaborator(type_) or (mockable and not is_jdk(type_.name))))
            elif mockable and member.kind == "field" and takes_injected_mocks(info):
                found.append((member, True))
        return found

    def _mockable(self, type_: JType) -> ClassInfo | None:
        plain = not self._mockito or type_.dimensions or type_.is_primitive or has_variable(type_)
        info = None if plain else self._catalog.describe(type_.name)
        if not info or info.final or info.permitted or info.kind not in ("interface", "class"):
            return None
        return info if self._catalog.accessible(type_, self._package) else None


def _is_marked(member: Member) -> bool:
    return any(name.rpartition(".")[2] in _INJECTION_MARKS for name in member.annotations)
