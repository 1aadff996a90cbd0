"""Reads how a module's tests are run, as Surefire would."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

from branchlight.project.arguments import ant_pattern, jvm_arguments, split_arguments
from branchlight.project.maven.pom import UNRESOLVED, Artifact, Configuration, known, properties_in

_DEFAULT_INCLUDES = ["**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"]
_DEFAULT_EXCLUDES = ["**/*$*"]
_SUITE_MEMBER = re.compile(r"""<!--.*?-->|<(class|package)\s+name\s*=\s*["']([^"']+)""", re.DOTALL)
_OPERATORS = {"AND": "&", "&&": "&", "OR": "|", "||": "|", "NOT": "!"}


def on_class_path(surefire: Configuration, artifacts: list[Artifact]) -> list[Artifact]:
    unwanted = surefire.items("classpathDependencyExcludes", "maven.test.dependency.excludes")
    return [each for each in artifacts if not any(fnmatchcase(each.name, pattern) for pattern in unwanted)]


def additional_class_path(surefire: Configuration) -> tuple[Path, ...]:
    entries = surefire.items("additionalClasspathElements", "maven.test.additionalClasspath")
    return tuple(map(surefire.pom.path, entries))


def arguments(surefire: Configuration) -> tuple[str, ...]:
    """The line is split before it is filled in, where the value is a path, which may have spaces."""
    pom = surefire.pom
    line = surefire.raw("argLine") or pom.properties.get("argLine", "")
    line = UNRESOLVED.sub(lambda found: found[0] if ":" in found[1] else pom.expand(found[0]), line)
    words = [pom.expand(word) for word in split_arguments(line)]
    if surefire.value("enableAssertions", "enableAssertions") == "false":
        words.insert(0, "-da")
    return jvm_arguments(filter(known, words))


def system_properties(surefire: Configuration) -> dict[str, str]:
    pom = surefire.pom
    configured = properties_in(pom.read(surefire.value("systemPropertiesFile")))
    configured |= surefire.mapping("systemProperties") | surefire.mapping("systemPropertyVariables")
    configured |= properties_in(surefire.value("properties/configurationParameters"))
    settled = {name: value for name, value in configured.items() if not UNRESOLVED.search(value)}
    return {"basedir": str(pom.root), **settled, **pom.user_properties}


def environment(surefire: Configuration) -> dict[str, str]:
    return {name: value for name, value in surefire.mapping("environmentVariables").items() if known(value)}


def class_patterns(surefire: Configuration) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The includes and the excludes."""
    if suite := _suite_patterns(surefire):
        return suite, ()
    includes = _listed(surefire, "includes")
    excludes = _listed(surefire, "excludes") or _DEFAULT_EXCLUDES
    excludes = excludes + [pattern[1:] for pattern in includes if pattern.startswith("!")]
    includes = [pattern for pattern in includes if not pattern.startswith("!")] or _DEFAULT_INCLUDES
    # An exclude that names methods leaves the rest of its class to run.
    excludes = [pattern for pattern in excludes if "#" not in pattern]
    return tuple(map(_class_pattern, includes)), tuple(map(_class_pattern, excludes))


def tags(surefire: Configuration, name: str) -> tuple[str, ...]:
    """JUnit 4's categories and TestNG's groups are tags on the Platform, which spells operators one way."""
    return tuple(
        re.sub(r"\b(AND|OR|NOT)\b|&&|\|\|", lambda found: _OPERATORS[found[0]], expression)
        for expression in filter(known, surefire.items(name, name))
    )


def _suite_patterns(surefire: Configuration) -> tuple[str, ...]:
    """TestNG's suite files take the place of the includes and excludes."""
    suites = map(surefire.pom.read, surefire.items("suiteXmlFiles", "surefire.suiteXmlFiles"))
    patterns = []
    for kind, name in (member for suite in suites for member in _SUITE_MEMBER.findall(suite)):
        if kind == "class":
            patterns.append(ant_pattern(name))
        elif kind:
            patterns.append(ant_pattern(name[:-1] + "**" if name.endswith("*") else f"{name}/*"))
    return tuple(patterns)


def _listed(surefire: Configuration, name: str) -> list[str]:
    lines = surefire.pom.read(surefire.value(f"{name}File", f"surefire.{name}File")).splitlines()
    items = surefire.items(name, f"surefire.{name}")
    items += [line for line in map(str.strip, lines) if not line.startswith("#")]
    return [part.strip() for item in items for part in re.findall(r"\s*!?%regex\[.*\]|[^,]+", item)]


def _class_pattern(pattern: str) -> str:
    if found := re.fullmatch(r"%regex\[(.*)\]", pattern):
        expression = re.sub(r"\\?\.class\$?$", "", found[1])
        try:
            return re.compile(expression).pattern
        except re.error:
            return re.escape(expression)  # Java's own syntax: it matches nothing here
    return ant_pattern("**/" + pattern.partition("#")[0].removeprefix("**/"))
