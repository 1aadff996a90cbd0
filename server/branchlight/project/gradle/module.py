"""Reads a module from what describe.gradle wrote about it."""

import re
from pathlib import Path
from typing import Any

from branchlight.project.arguments import ant_pattern, javac_arguments, jvm_arguments, source_encoding
from branchlight.project.description import ModuleDescription
from branchlight.project.libraries import survey
from branchlight.project.model import OLDEST_LEVEL, Module


def describe_modules(projects: list[dict[str, Any]]) -> list[ModuleDescription]:
    outputs = {
        Path(folder).resolve(): (project["name"], kind)
        for project in projects
        for kind in ("mainOutput", "testOutput")
        for folder in project["java"][kind]
    }
    return [_describe(each["name"], each["root"], each["java"], outputs) for each in projects]


def _describe(
    name: str, root: str, java: dict[str, Any], outputs: dict[Path, tuple[str, str]]
) -> ModuleDescription:
    def paths(key: str) -> tuple[Path, ...]:
        found = (Path(path).resolve() for path in java[key])
        return tuple(dict.fromkeys(path for path in found if path not in outputs))

    # `project(':core').sourceSets.test.output` is a dependency on files, and not on the project.
    borrowed = [outputs[path] for each in java["testClasspath"] if (path := Path(each).resolve()) in outputs]
    needs = java["needs"] + [owner for owner, _ in borrowed]
    needs_tests_of = java["needsTestsOf"] + [owner for owner, kind in borrowed if kind == "testOutput"]
    libraries = survey(paths("testClasspath"), preferred=java["runsOn"])
    output = Path(java["output"]).resolve()
    sources = paths("mainSources") + paths("testSources")
    generated = tuple(folder for folder in sources if folder.is_relative_to(output))
    # Unlike javac, Gradle never looks for processors on the class path.
    processing = [] if java["processorPath"] else ["-proc:none"]
    module = Module(
        root=Path(root).resolve(),
        main_sources=paths("mainSources"),
        test_sources=paths("testSources"),
        generated_sources=generated,
        main_resources=paths("mainResources"),
        test_resources=paths("testResources"),
        compile_classpath=paths("compileClasspath"),
        test_classpath=paths("testClasspath"),
        release=max(OLDEST_LEVEL, *java["releases"] or [java["source"]]),
        release_limits_api=bool(java["releases"]),
        encoding=source_encoding(java["encoding"]),
        processor_path=paths("processorPath"),
        compiler_arguments=javac_arguments(java["compilerArguments"] + processing),
        framework=libraries.framework,
        runner_classpath=paths("runnerClasspath"),
        has_mockito=libraries.has_mockito,
        test_jvm_arguments=jvm_arguments(java["jvmArguments"]),
        system_properties=java["systemProperties"],
        test_environment=java["environment"],
        test_includes=_patterns(java["includedFiles"], java["includedNames"]),
        test_excludes=_patterns(java["excludedFiles"], java["excludedNames"]),
        included_tags=tuple(java["includedTags"]),
        excluded_tags=tuple(java["excludedTags"]),
    )
    return ModuleDescription(
        name,
        module,
        tuple(dict.fromkeys(needs)),
        tuple(dict.fromkeys(needs_tests_of)),
        processor_output=paths("processorOutput"),
        generating_command="gradle testClasses" if set(generated) - set(paths("processorOutput")) else "",
    )


def _patterns(files: list[str], names: list[str]) -> tuple[str, ...]:
    return (*map(ant_pattern, files), *map(_name_pattern, names))


def _name_pattern(pattern: str) -> str:
    """In a test filter `*` spans packages, and a name that starts with a capital is a simple name.

    It is matched against `class.method` too, so a last `.*` may stand for the methods of a class.
    """
    if pattern.endswith(".*"):
        return _name_pattern(pattern.removesuffix(".*")) + "(/.*)?"
    package = "(.*/)?" if pattern[:1].isupper() else ""
    return package + ".*".join(re.escape(part.replace(".", "/")) for part in pattern.split("*"))
