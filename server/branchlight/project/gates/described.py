"""Reads a module's gates from what its build tool said."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from branchlight.project.arguments import split_arguments
from branchlight.project.description import Description
from branchlight.project.gates.definitions import Gate, Gates, Launch, strict_arguments
from branchlight.project.jdk import Jdk
from branchlight.project.maven.pom import Configuration, Pom, text_of

_NAMES = {
    "spotless": "Spotless",
    "spring": "spring-javaformat",
    "fmt": "fmt-maven-plugin",
    "checkstyle": "Checkstyle",
}


def maven_gates(pom: Pom) -> Gates:
    formatters = [
        *(
            _gate("spotless", goal)
            for goal, settings in _uses(pom, "spotless-maven-plugin", "check", "apply")
            if settings.element is not None and settings.element.find("java") is not None
            if "true" not in (settings.value("skip", "spotless.skip"), pom.lookup("spotless.check.skip"))
        ),
        *(
            _gate("spring", goal)
            for goal, settings in _uses(pom, "spring-javaformat-maven-plugin", "validate", "apply")
            if settings.value("skip", "spring-javaformat.skip") != "true"
        ),
        *(
            _gate("fmt", goal)
            for goal, settings in _uses(pom, "fmt-maven-plugin", "format", "check")
            if "true" not in (settings.value("skip", "fmt.skip"), settings.value("skipTestSourceDirectory"))
        ),
    ]
    checkstyles = [
        _gate("checkstyle", goal)
        for goal, settings in _uses(pom, "maven-checkstyle-plugin", "check")
        if settings.value("includeTestSourceDirectory") == "true"
        and settings.value("skip", "checkstyle.skip") != "true"
        and (
            settings.value("failOnViolation", "checkstyle.failOnViolation") != "false"
            or settings.value("failsOnError") == "true"
        )
    ]
    compiler = pom.configuration("maven-compiler-plugin", "testCompile")
    return Gates(tuple(formatters), tuple(checkstyles), strict_arguments(_compiler_arguments(compiler)))


def gradle_gates(described: dict[str, Any]) -> Gates:
    gates = [_gate(each["kind"], each["task"]) for each in described["tasks"]]
    return Gates(
        tuple(gate for gate in gates if gate.kind != "checkstyle"),
        tuple(gate for gate in gates if gate.kind == "checkstyle"),
        strict_arguments(described["compilerArguments"]),
    )


def launchable(
    description: Description, command: Sequence[str], root: Path, jdk: Jdk, maven_home: Path | None = None
) -> Description:
    """Tells each module whose gates only the build can run how to start it."""
    digest = hashlib.sha256()
    for file in filter(Path.is_file, description.build_files):
        digest.update(file.read_bytes())
    launch = Launch(tuple(command), root, jdk, digest.hexdigest(), maven_home)
    modules = (
        replace(each, module=replace(each.module, gates=replace(gates, launch=launch)))
        if (gates := each.module.gates).formatters or gates.checkstyles
        else each
        for each in description.modules
    )
    return replace(description, modules=tuple(modules))


def _gate(kind: str, target: str) -> Gate:
    return Gate(_NAMES[kind], kind, target)


def _uses(pom: Pom, artifact: str, *goals: str) -> Iterator[tuple[str, Configuration]]:
    """The first goal with the settings of each execution. A plugin with none is run by hand, or by CI."""
    for plugin in pom.model.findall(f"build/plugins/plugin[artifactId='{artifact}']"):
        goal = f"{text_of(plugin.find('groupId')) or 'org.apache.maven.plugins'}:{artifact}:{goals[0]}"
        executions = {each.id: each for name in goals for each in pom.executions(artifact, name)}
        yield from ((f"{goal}@{name}", each) for name, each in executions.items())
        if plugin.find("executions/*") is None:
            yield goal, Configuration(pom, plugin.find("configuration"))


def _compiler_arguments(compiler: Configuration) -> Iterator[str]:
    yield from compiler.items("compilerArgs")
    for name in ("compilerArgument", "testCompilerArgument"):
        whole = compiler.value(name)
        yield from [whole] if whole.startswith("-Xplugin") else split_arguments(whole)
    if compiler.value("failOnWarning", "maven.compiler.failOnWarning") == "true":
        yield "-Werror"
    if compiler.value("showDeprecation", "maven.compiler.showDeprecation") == "true":
        yield "-deprecation"
    if compiler.value("showWarnings", "maven.compiler.showWarnings") == "false":
        yield "-nowarn"
