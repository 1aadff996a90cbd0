import os
import re
import subprocess
import sys
from pathlib import Path

from branchlight.project.trust import is_trusted
from tests import tools
from tests.support import REPOSITORY, missing


def test_from_a_missed_branch_to_a_saved_test(railway, tmp_path):
    neovim = tools.neovim() or missing("Neovim")
    manual = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    (configuration,) = re.findall(r"```lua\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "init.lua").write_text(configuration, encoding="utf-8")
    tests = railway / "src/test/java/railway"
    before = (tests / "FaresTest.java").read_text().splitlines()
    own_folders = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, **own_folders, "PATH": path}

    story = Path(__file__).with_name("story.lua")
    command = [neovim, "--headless", "-n", "-i", "NONE", "-u", tmp_path / "init.lua", "-l", story]
    done = subprocess.run(command, cwd=railway, env=environment, capture_output=True, text=True, timeout=900)

    assert (done.returncode, done.stdout) == (0, "The end."), done.stderr
    after = iter((tests / "FaresTest.java").read_text().splitlines())
    assert all(line in after for line in before), "every line is kept, in order"
    assert "@Intent" in (tests / "TicketNumbersTest.java").read_text()
    assert is_trusted(railway)
    assert sorted(path.name for path in railway.iterdir()) == ["pom.xml", "src"]
