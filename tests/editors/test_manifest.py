"""The extension's settings are the server's."""

import json

from pydantic.alias_generators import to_camel

from branchlight.project.settings import Settings
from tests.support import REPOSITORY

CLIENT_ONLY = {"serverPath", "showGutter", "previewTests"}


def test_every_setting_is_offered_with_the_servers_default():
    manifest = json.loads((REPOSITORY / "vscode-extension/package.json").read_text(encoding="utf-8"))
    offered = {
        key.removeprefix("branchlight."): setting["default"]
        for group in manifest["contributes"]["configuration"]
        for key, setting in group["properties"].items()
    }
    defaults = {to_camel(name): value for name, value in json.loads(Settings().model_dump_json()).items()}
    assert {
        name: None if offered[name] == "" else offered[name] for name in offered.keys() - CLIENT_ONLY
    } == defaults
