"""Reads a module from its effective model, as the compiler and Surefire plugins would."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from branchlight.project.arguments import ant_pattern, javac_arguments, jvm_arguments, split_arguments
from branchlight.project.description import ModuleDescription
from branchlight.project.libraries import survey
from branchlight.project.maven.pom import UNRESOLVED, Artifact, Configuration, Pom, text_of
from branchlight.project.model import OLDEST_LEVEL, Module

_COMPILE_SCOPES = ("compile", "provided", "system")
_DEFAULT_INCLUDES = ["**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java"]
_DEFAULT_EXCLUDES = ["**/*$*"]
_BUILD_HELPER = "build-helper-maven-plugin"


def describe_module(pom: Pom) -> ModuleDescription:
    compiler = pom.configuration("maven-compiler-plugin", "compile")
    test_compiler = pom.configuration("maven-compiler-plugin", "testCompile")
    surefire = pom.configuration("maven-surefire-plugin", "test")
    artifacts = pom.artifacts("dependencies")
    siblings = [artifact for artifact in artifacts if artifact.file is None]
    extra = surefire.items("additionalClasspathElements", "maven.test.additionalClasspath")
    test_classpath = (*_jars(artifacts), *map(pom.path, extra))
    libraries = survey(test_classpath)
    release = _level(compiler, test_compiler, "release")
    includes, excludes = _test_patterns(surefire)
    output = pom.path(pom.text("build/directory"))
    module = Module(
        root=pom.root,
        main_sources=_sources(pom, "sourceDirectory", compiler, "add-source"),
        test_sources=_sources(pom, "testSourceDirectory", test_compiler, "add-test-source"),
        main_resources=_resources(pom, "resources", "add-resource"),
        test_resources=_resources(pom, "testResources", "add-test-resource"),
        compile_classpath=_jars(artifact for artifact in artifacts if artifact.scope in _COMPILE_SCOPES),
        test_classpath=test_classpath,
        release=release or _level(compiler, test_compiler, "source") or OLDEST_LEVEL,
        release_limits_api=release is not None,
        encoding=_known(compiler.value("encoding", "project.build.sourceEncoding")) or "UTF-8",
        processor_path=_jars(pom.artifacts("processors")),
        compiler_arguments=_compiler_arguments(compiler),
        framework=libraries.framework,
        runner_classpath=_jars(pom.artifacts("runner")),
        has_mockito=libraries.has_mockito,
        test_jvm_arguments=jvm_arguments(filter(_known, _argument_line(surefire))),
        system_properties=_system_properties(surefire),
        test_environment={k: v for k, v in surefire.mapping("environmentVariables").items() if _known(v)},
        test_includes=includes,
        test_excludes=excludes,
        included_tags=_tags(surefire.items("groups", "groups")),
        excluded_tags=_tags(surefire.items("excludedGroups", "excludedGroups")),
    )
    return ModuleDescription(
        name=f"{pom.text('groupId')}:{pom.text('artifactId')}",
        module=module,
        needs=tuple(sibling.name for sibling in siblings),
        needs_tests_of=tuple(sibling.name for sibling in siblings if sibling.classifier == "tests"),
        generated_main=(output / "generated-sources",),
        generated_test=(output / "generated-test-sources",),
    )


def _known(text: str) -> str:
    """Empty if the text still waits for a plugin to set a property, as JaCoCo's sets argLine."""
    return "" if UNRESOLVED.search(text) else text


def _jars(artifacts: Iterable[Artifact]) -> tuple[Path, ...]:
    return tuple(artifact.file for artifact in artifacts if artifact.file and artifact.extension == "jar")


def _level(compiler: Configuration, test_compiler: Configuration, name: str) -> int | None:
    """The higher of the main and test levels, since a module is compiled at one."""
    for_tests = f"test{name.capitalize()}"
    texts = (
        compiler.value(name, f"maven.compiler.{name}"),
        test_compiler.value(name),
        test_compiler.value(for_tests, f"maven.compiler.{for_tests}"),
    )
    levels = [int(found[1]) for text in texts if (found := re.fullmatch(r"(?:1\.)?(\d+)", text))]
    return max(OLDEST_LEVEL, *levels) if levels else None


def _sources(pom: Pom, element: str, compiler: Configuration, goal: str) -> tuple[Path, ...]:
    own = list(filter(_known, compiler.items("compileSourceRoots"))) or [pom.text(f"build/{element}")]
    added = [source for each in pom.executions(_BUILD_HELPER, goal) for source in each.items("sources")]
    return tuple(dict.fromkeys(map(pom.path, own + added)))


def _resources(pom: Pom, element: str, goal: str) -> tuple[Path, ...]:
    resources: list[Element] = pom.model.findall(f"build/{element}/*")
    resources += [
        resource for each in pom.executions(_BUILD_HELPER, goal) for resource in each.children("resources")
    ]
    # One with a target path, or the whole project as its folder, picks out a licence file or the like.
    folders = (
        pom.path(text_of(each.find("directory"))) for each in resources if each.find("targetPath") is None
    )
    return tuple(dict.fromkeys(folder for folder in folders if not pom.root.is_relative_to(folder)))


def _compiler_arguments(compiler: Configuration) -> tuple[str, ...]:
    arguments = compiler.items("compilerArgs") + split_arguments(compiler.value("compilerArgument"))
    if compiler.value("parameters", "maven.compiler.parameters") == "true":
        arguments.append("-parameters")
    if compiler.value("enablePreview", "maven.compiler.enablePreview") == "true":
        arguments.append("--enable-preview")
    if processing := compiler.value("proc", "maven.compiler.proc"):
        arguments.append(f"-proc:{processing}")
    if processors := compiler.items("annotationProcessors"):
        arguments += ["-processor", ",".join(processors)]
    return javac_arguments(arguments)


def _argument_line(surefire: Configuration) -> list[str]:
    """Split before it is filled in, where the value is a path, which may have spaces."""
    line = surefire.raw("argLine") or surefire.pom.properties.get("argLine", "")
    line = UNRESOLVED.sub(lambda found: found[0] if ":" in found[1] else surefire.pom.expand(found[0]), line)
    return [surefire.pom.expand(word) for word in split_arguments(line)]


def _system_properties(surefire: Configuration) -> dict[str, str]:
    configured = surefire.mapping("systemProperties") | surefire.mapping("systemPropertyVariables")
    platform = surefire.value("properties/configurationParameters")
    configured |= dict(re.findall(r"^\s*([^#\s=]+)\s*=\s*(.*?)\s*$", platform, re.MULTILINE))
    known = {name: value for name, value in configured.items() if not UNRESOLVED.search(value)}
    return {"basedir": str(surefire.pom.root), **known, **surefire.pom.user_properties}


def _test_patterns(surefire: Configuration) -> tuple[tuple[str, ...], tuple[str, ...]]:
    includes = _split_patterns(surefire.items("includes", "surefire.includes"))
    excludes = _split_patterns(surefire.items("excludes", "surefire.excludes")) or _DEFAULT_EXCLUDES
    excludes = excludes + [pattern[1:] for pattern in includes if pattern.startswith("!")]
    includes = [pattern for pattern in includes if not pattern.startswith("!")] or _DEFAULT_INCLUDES
    return tuple(map(_test_pattern, includes)), tuple(map(_test_pattern, excludes))


def _split_patterns(items: list[str]) -> list[str]:
    return [part.strip() for item in items for part in re.findall(r"\s*!?%regex\[.*\]|[^,]+", item)]


def _test_pattern(pattern: str) -> str:
    if found := re.fullmatch(r"%regex\[(.*)\]", pattern):
        expression = re.sub(r"\\?\.class\$?$", "", found[1])
        try:
            return re.compile(expression).pattern
        except re.error:
            return re.escape(expression)  # Java's own syntax: it matches nothing here
    return ant_pattern("**/" + pattern.partition("#")[0].removeprefix("**/"))


def _tags(groups: list[str]) -> tuple[str, ...]:
    return tuple(filter(_known, groups))
