"""Drives real VS Code, as code-server in Chromium, with the packaged extension installed."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import urllib.parse
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import psutil
from playwright.sync_api import Browser, FrameLocator, Locator, Page, expect, sync_playwright

from tests import tools
from tests.support import REPOSITORY, TOOLS, missing, write_files

PATIENCE_SECONDS = 300

_SETTINGS = {
    "chat.disableAIFeatures": True,
    "debug.allowBreakpointsEverywhere": True,  # no Java debugger is installed
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "files.autoSave": "off",
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.colorTheme": "Dark Modern",
    "workbench.editor.enablePreview": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_AMPLE = {"branchlight.budgetSeconds": 600, "branchlight.branchBudgetSeconds": 600}
"""Solving ends once all is settled, so these only keep a slow machine from changing a result."""
_QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]

# Reads what is painted on a line, so that a mark which the editor does not draw is not seen.
_MARK_OF_LINE = """([line]) => {
    if (!line?.isConnected) return null;
    const top = line.getBoundingClientRect().top;
    const overlays = [...line.closest('.monaco-editor').querySelectorAll('.view-overlays .cdr')];
    const bar = overlays.filter(each => Math.abs(each.getBoundingClientRect().top - top) < 2)
        .map(each => getComputedStyle(each)).find(style => parseFloat(style.borderLeftWidth) >= 2);
    const symbol = [...line.querySelectorAll('span')].map(each => getComputedStyle(each, '::before').content)
        .find(content => content.startsWith('"')) ?? '';
    const grey = bar && new Set(bar.borderLeftColor.match(/\\d+/g).slice(0, 3)).size === 1;
    return [bar?.borderLeftStyle, symbol.slice(1, -1), grey && 'grey'].filter(Boolean).join(' ');
}"""


class VsCode:
    def __init__(self, page: Page, process: psutil.Process, root: Path) -> None:
        self.page = page
        self._process = process
        self._root = root

    @property
    def status(self) -> Locator:
        return self.page.locator('[id="branchlight.branchlight.status"]')

    @property
    def paths(self) -> FrameLocator:
        return self.page.frame_locator("iframe.webview").frame_locator("#active-frame")

    @property
    def messages(self) -> Locator:
        return self.page.locator(".notifications-toasts")

    def toasts(self) -> list[str]:
        """The warnings and errors that have popped up."""
        icon = self.page.locator(".codicon-error, .codicon-warning")
        return self.messages.locator(".notification-list-item", has=icon).all_inner_texts()

    def expect_idle(self) -> None:
        expect(self.status.locator(".codicon-beaker")).to_be_visible()

    def rows(self, view: str) -> Locator:
        """Of a view in the side bar."""
        pane = self.page.locator(".pane", has=self.page.locator(".pane-header", has_text=view))
        return pane.locator(".monaco-list-row")

    def expect_cursor(self, file: str, line: int) -> None:
        expect(self.page.locator(".editor-group-container.active .tab.active")).to_contain_text(file)
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def line(self, text: str) -> Locator:
        pattern = re.compile(r"\s".join(map(re.escape, text.split(" "))))  # spaces are drawn as no-break ones
        return self.page.locator(".editor-instance .view-line").filter(has_text=pattern).first

    def expect_mark(self, text: str, mark: str) -> None:
        """`mark` is the bar's style, then the symbol, then "grey": each if there is one."""
        self.wait(lambda: self.line(text).evaluate_all(_MARK_OF_LINE), mark)

    def wait(self, read: Callable[[], object], expected: object = True) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (actual := read()) != expected and time.monotonic() < deadline:
            self.page.wait_for_timeout(250)
        assert actual == expected

    def point_at(self, text: str, word: str) -> tuple[float, float]:
        return self.middle(self.line(text).get_by_text(word).first)

    def middle(self, element: Locator) -> tuple[float, float]:
        while not (box := element.bounding_box()):  # it was being drawn again
            element.wait_for()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def hover(self, text: str, word: str) -> str:
        self.page.mouse.move(0, 0)
        self.page.keyboard.press("Escape")
        self.page.mouse.move(*self.point_at(text, word), steps=3)
        self.page.wait_for_timeout(1500)
        return "\n".join(self.page.locator(".monaco-hover:visible").all_inner_texts())

    def quick_fix(self) -> str:
        """The preselected one. The editor drops a request that a move of the cursor overtakes."""
        chosen = self.page.locator(".action-widget .focused .title")
        if not chosen.count():
            self.page.keyboard.press("Control+.")
            self.page.wait_for_timeout(1500)
        return "".join(chosen.all_inner_texts())

    def command(self, title: str) -> None:
        def is_offered() -> bool:
            self.page.keyboard.press("F1")
            self.page.locator(".quick-input-box input").fill(f">{title}")
            chosen = self.page.locator(".quick-input-list .monaco-list-row.focused")
            try:
                expect(chosen).to_contain_text(title, timeout=10_000)
            except AssertionError:
                self.page.keyboard.press("Escape")
                return False
            return True

        # The palette lists what was enabled when it opened, and a tab shows before its language is known.
        self.wait(is_offered)
        self.page.keyboard.press("Enter")

    def answer(self, title: str, text: str) -> None:
        expect(self.page.locator(".quick-input-title")).to_have_text(title)
        self.page.locator(".quick-input-box input").fill(text)
        self.page.keyboard.press("Enter")

    def open(self, name: str) -> None:
        self.page.keyboard.press("Control+e")
        self.page.locator(".quick-input-box input").fill(name)
        expect(self.page.locator(".quick-input-list .monaco-list-row.focused")).to_contain_text(name)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".editor-group-container.active .tab.active")).to_contain_text(name)

    def save_new(self, name: str) -> None:
        """VS Code then opens the file in place of the untitled buffer, and gives it the focus."""
        self.page.keyboard.press("Control+s")
        saved = f'.editor-instance .monaco-editor[data-uri^="vscode-remote:"][data-uri$="/{name}"]'
        expect(self.page.locator(saved)).to_be_visible()
        expect(self.page.locator(".tab", has_text=name)).to_have_count(1)

    def go_to_line(self, line: int) -> None:
        """By the keyboard, as a hover or a message may lie over it."""
        self.page.keyboard.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f":{line}")
        expect(self.page.locator(".quick-input-list")).to_contain_text(f"line {line}")
        self.page.keyboard.press("Enter")
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")

    def configure(self, settings: Mapping[str, object]) -> None:
        write_files(self._root, {".vscode/settings.json": json.dumps(settings)})

    def servers(self) -> list[psutil.Process]:
        """The language servers that this editor has started."""
        found = []
        for child in self._process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [child] if child.cmdline()[-1:] == ["serve"] else []
        return found

    def working_servers(self) -> list[psutil.Process]:
        """Those that have started a JVM: the marks of an earlier server are gone by then."""
        with contextlib.suppress(psutil.Error):
            return [server for server in self.servers() if server.children()]
        return []

    def screenshot(self, name: str) -> None:
        self.page.screenshot(path=TOOLS / "screenshots" / f"{name}.png")


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    program = tools.chromium() or missing("Chromium")
    with sync_playwright() as driver:
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        yield driver.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM)


@contextlib.contextmanager
def start(scratch: Path, root: Path, file: str | None, *, ready: bool = False) -> Iterator[VsCode]:
    """Opens a workspace, and a file of it. PATH has `scratch`/bin.

    Unless it is `ready`, the workspace is not trusted, and nothing leads to this checkout's server.
    """
    extension = REPOSITORY / "dist/branchlight.vsix"
    assert extension.is_file(), "`make vsix` builds the extension"
    command = [
        *(tools.code_server() or missing("code-server")),
        "--disable-telemetry",
        "--disable-update-check",
    ]
    command += ["--user-data-dir", str(scratch / "user"), "--extensions-dir", str(scratch / "extensions")]
    command += ["--config", str(scratch / "config.yaml")]
    path = [folder for folder in os.get_exec_path() if not shutil.which("branchlight", path=folder)]
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")},
        "PATH": os.pathsep.join([str(scratch / "bin"), *path, str(Path(sys.base_prefix, "bin"))]),
        "VSCODE_CLI": "1",  # as when started from a terminal: it asks no login shell for another PATH
        "XDG_BIN_HOME": str(scratch / "user-bin"),
        "XDG_DATA_HOME": str(scratch / "data"),
        "EXTENSIONS_GALLERY": "{}",
    }
    if ready:
        (scratch / "bin").mkdir()
        (scratch / "bin/branchlight").symlink_to(Path(sys.executable).with_name("branchlight"))
        command.append("--disable-workspace-trust")
    else:
        environment.pop("PYTHONPATH", None)
    write_files(
        scratch,
        {
            "user/User/settings.json": json.dumps(_SETTINGS | _AMPLE if ready else _SETTINGS),
            "user/Machine/settings.json": "{}",
        },
    )
    write_files(root, {".vscode/settings.json": "{}"})
    subprocess.run([*command, "--install-extension", extension], env=environment, check=True)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy", "--ignore-last-opened"]
    with (
        _serving(command, environment, scratch / "code-server.log") as (process, host),
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1560, "height": 860})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        query = {"folder": root.as_posix()}
        if file:
            opened = f"vscode-remote://{host}{urllib.parse.quote((root / file).as_posix())}"
            query["payload"] = json.dumps([["openFile", opened]])
        page.goto(f"http://{host}/?{urllib.parse.urlencode(query)}")
        editor = VsCode(page, process, root)
        try:
            yield editor
        except BaseException:
            editor.screenshot("failure")
            raise


@contextlib.contextmanager
def _serving(
    command: list[str], environment: Mapping[str, str], log: Path
) -> Iterator[tuple[psutil.Process, str]]:
    with log.open("wb") as output:
        process = psutil.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(r"listening on http://(127\.0\.0\.1:\d+)", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield process, found[1]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
