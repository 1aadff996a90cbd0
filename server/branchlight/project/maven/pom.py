"""One project's effective model and resolved jars, as the extension wrote them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

UNRESOLVED = re.compile(r"[$@]\{([^}]*)\}")
BUILD_HELPER = "build-helper-maven-plugin"


@dataclass(frozen=True)
class Artifact:
    name: str
    """group:artifact"""
    extension: str
    classifier: str
    scope: str
    file: Path | None
    """None for a sibling module."""


def read_xml(path: Path) -> Element:
    """As leniently as Maven: any encoding, HTML's entities, and no meaning in a namespace or a colon."""
    content = path.read_bytes()
    declared = re.match(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""", content)
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.UseForeignDTD(True)  # an unknown entity is then skipped; nothing is fetched
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(content.decode(declared[1].decode(), "replace") if declared else content, True)
    return builder.close()


def text_of(element: Element | None) -> str:
    return (element.text or "").strip() if element is not None else ""


def known(text: str) -> str:
    """Empty if the text still waits for a plugin to set a property, as JaCoCo's sets argLine."""
    return "" if UNRESOLVED.search(text) else text


def properties_in(text: str) -> dict[str, str]:
    return dict(re.findall(r"^[ \t]*([^#!\s=:]+)[ \t]*[=:][ \t]*(.*?)\s*?$", text, re.MULTILINE))


class Pom:
    def __init__(self, model: Path) -> None:
        self.model = read_xml(model)
        entries = read_xml(model.with_suffix(".facts.xml")).iter("entry")
        self._facts = {entry.attrib["key"]: entry.text or "" for entry in entries}
        self.files = [Path(os.path.normpath(file)) for file in self._facts["poms"].split("\n")]
        """Its own pom.xml, then those of its parents that are not in a repository, then those read."""
        self.root = self.files[0].parent.resolve()
        self.user_properties = {
            key.removeprefix("user:"): value
            for key, value in self._facts.items()
            if key.startswith("user:") and key not in ("user:maven.ext.class.path", "user:branchlight.answer")
        }
        self.properties = {each.tag: text_of(each) for each in self.model.findall("properties/*")}
        self.properties |= self.user_properties
        self.properties |= {
            key.removeprefix("late:"): value for key, value in self._facts.items() if key.startswith("late:")
        }
        # dependency:properties would define these; Mockito's manual uses one to name its agent.
        for artifact in self.artifacts("dependencies"):
            if artifact.file:
                key = ":".join(filter(None, (artifact.name, artifact.extension, artifact.classifier)))
                self.properties.setdefault(key, str(artifact.file))

    def text(self, path: str) -> str:
        return text_of(self.model.find(path))

    def path(self, text: str) -> Path:
        return (self.root / text.replace("\\", "/")).resolve()

    def read(self, name: str) -> str:
        """A file that the build names, if it names one and the file exists."""
        if not name:
            return ""
        self.files.append(path := self.path(name))
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""

    def artifacts(self, kind: str) -> list[Artifact]:
        rows = (row.split("\t", 4) for row in self._facts.get(kind, "").split("\n") if row)
        return [
            Artifact(name, extension, classifier, scope, Path(file).resolve() if file else None)
            for name, extension, classifier, scope, file in rows
        ]

    def expand(self, text: str) -> str:
        """Fills in what Maven leaves until a plugin runs, where that is known."""
        return UNRESOLVED.sub(lambda found: self.properties.get(found[1], found[0]), text)

    def executions(self, plugin: str, goal: str) -> list["Configuration"]:
        """How each execution of a goal is configured. Maven has merged the plugin's own part into them."""
        return [
            Configuration(self, execution.find("configuration"))
            for execution in self.model.findall(f"build/plugins/plugin[artifactId='{plugin}']/executions/*")
            if goal in map(text_of, execution.findall("goals/goal"))
            and text_of(execution.find("phase")) != "none"
        ]

    def configuration(self, plugin: str, goal: str) -> "Configuration":
        """That of the first execution that is not skipped: the default one, as a rule."""
        running = (each for each in self.executions(plugin, goal) if not each.is_skipped)
        return next(running, Configuration(self, None))


@dataclass(frozen=True)
class Configuration:
    pom: Pom
    element: Element | None

    @property
    def is_skipped(self) -> bool:
        return "true" in (self.value("skip"), self.value("skipTests"))

    def raw(self, name: str) -> str:
        return text_of(self.element.find(name)) if self.element is not None else ""

    def value(self, name: str, fallback_property: str = "") -> str:
        return self.pom.expand(self.raw(name) or self.pom.properties.get(fallback_property, ""))

    def children(self, name: str) -> list[Element]:
        return self.element.findall(f"{name}/*") if self.element is not None else []

    def items(self, name: str, fallback_property: str = "") -> list[str]:
        """A list, given as child elements or as text with commas."""
        listed = [self.pom.expand(text_of(child)) for child in self.children(name)]
        return [
            item.strip() for item in listed or self.value(name, fallback_property).split(",") if item.strip()
        ]

    def mapping(self, name: str) -> dict[str, str]:
        """Given as <key>value</key>, or as <property> with a name and a value."""
        pairs = (
            (text_of(child.find("name")), child.find("value")) if len(child) else (child.tag, child)
            for child in self.children(name)
        )
        return {key: self.pom.expand(text_of(value)) for key, value in pairs}
