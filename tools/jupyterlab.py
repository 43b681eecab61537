"""Drive a real JupyterLab in Chromium, for the browser tests and the manual's screenshots."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

_SETTINGS: dict[str, dict[str, Any]] = {
    "notebook-extension:tracker": {"windowingMode": "none"},
    "apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}
_KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
TIMEOUT_MS = 90_000

expect.set_options(timeout=20_000)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = os.environ.get("TIMESIM_CHROMIUM") or shutil.which("chromium")
        path = path or shutil.which("chromium-headless-shell")
        yield playwright.chromium.launch(executable_path=path)


class Tab:
    """A browser tab that notes console errors and blocks whatever would leave this machine."""

    def __init__(
        self, browser: Browser, width: int = 1500, height: int = 1100, **options: Any
    ) -> None:
        self.page: Page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(TIMEOUT_MS)
        self.problems: list[str] = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on(
            "console", lambda m: self.problems.append(m.text) if m.type == "error" else None
        )
        # With a pattern, and not a function, only what matches has to pass through Python.
        self.page.route(re.compile(r"^(?!file:)\w+://(?!127\.0\.0\.1[:/])"), self._block)

    def _block(self, route: Any) -> None:
        self.problems.append(f"request to {route.request.url}")
        route.abort()


class Notebook(Tab):
    """An open notebook, and a way to ask its kernel."""

    def wait_until_idle(self) -> None:
        self.page.wait_for_function(f"{_KERNEL}?.status === 'idle'")

    def command(self, name: str, **arguments: Any) -> None:
        self.page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, arguments])

    def run_all(self) -> None:
        self.wait_until_idle()
        self.page.evaluate(
            "() => { window.ran = false;"
            " jupyterapp.commands.execute('notebook:run-all-cells')"
            ".finally(() => window.ran = true) }"
        )
        self.page.wait_for_function("window.ran")
        errors = self.page.locator('.jp-OutputArea-output[data-mime-type$="stderr"]')
        if errors.count():
            raise RuntimeError(errors.first.inner_text())

    def restart(self) -> None:
        """Restart the kernel, as the menu does once its question is answered."""
        self.page.evaluate(
            f"() => {{ window.back = false; {_KERNEL}.restart().then(() => window.back = true) }}"
        )
        self.page.wait_for_function("window.back")

    def python(self, expression: str) -> Any:
        """The value of an expression in the kernel, by way of JSON."""
        wrapped = f"__import__('json').dumps(({expression}), default=str).encode().hex()"
        self.page.evaluate(
            f"value => {{ window.reply = null; {_KERNEL}"
            ".requestExecute({code: '', silent: true, user_expressions: {value}})"
            ".done.then(reply => window.reply = reply.content.user_expressions.value) }",
            wrapped,
        )
        reply = self.page.wait_for_function("window.reply").json_value()
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def board(self, number: int = 0) -> Locator:
        board = self.page.locator(".timesim").nth(number)
        board.wait_for()
        return board

    def put_away(self) -> None:
        """End the kernels, and close the notebooks unsaved. JupyterLab itself stays open."""
        self.page.evaluate(
            "() => { window.ended = false; jupyterapp.serviceManager.sessions.shutdownAll()"
            ".finally(() => window.ended = true) }"
        )
        self.page.wait_for_function("window.ended")
        self.page.evaluate("() => [...jupyterapp.shell.widgets('main')].forEach(w => w.dispose())")

    def close(self) -> None:
        self.put_away()
        self.page.close()


@dataclass
class Lab:
    browser: Browser
    folder: Path
    url: str
    token: str

    def open(self, name: str, tab: Notebook | None = None, **options: Any) -> Notebook:
        """In a new tab, or in one that was put away, which saves loading JupyterLab again."""
        if tab:
            tab.command("docmanager:open", path=name)
            tab.wait_until_idle()
            return tab
        notebook = Notebook(self.browser, **options)
        workspace = secrets.token_hex(4)
        notebook.page.goto(f"{self.url}/lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        notebook.wait_until_idle()
        notebook.command("application:toggle-left-area")
        return notebook

    def run(self, *cells: str, **options: Any) -> Notebook:
        """Open a new notebook with these cells, and run them."""
        name = f"{secrets.token_hex(4)}.ipynb"
        formats: Any = nbformat
        content = formats.v4.new_notebook(cells=[formats.v4.new_code_cell(c) for c in cells])
        content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        formats.write(content, self.folder / name)
        notebook = self.open(name, **options)
        notebook.run_all()
        return notebook


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: Sequence[str], url: str, home: Path, **env: str) -> Iterator[None]:
    """Run a Jupyter server with settings of its own, from when it answers at `url`."""
    for name in ("CONFIG", "DATA", "RUNTIME"):
        env[f"JUPYTER_{name}_DIR"] = str(home / name.lower())
    env.setdefault("TIMESIM_DATA_DIR", str(home / "timesim-data"))
    env["IPYTHONDIR"] = str(home / "ipython")
    with (home / "server.log").open("wb") as log:
        server = subprocess.Popen(command, cwd=home, env=os.environ | env, stdout=log, stderr=log)
    try:
        for _ in range(600):
            try:
                urllib.request.urlopen(url, timeout=30).close()
                break
            except OSError:
                if server.poll() is not None:
                    raise RuntimeError((home / "server.log").read_text()) from None
                time.sleep(0.1)
        yield
    finally:
        server.terminate()
        server.wait(60)


@contextmanager
def lab(browser: Browser, home: Path, **env: str) -> Iterator[Lab]:
    """Start `timesim lab` on loopback, with all of its files under `home`."""
    overrides = home / "config/lab/user-settings/@jupyterlab"
    for plugin, settings in _SETTINGS.items():
        path = overrides / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    port, token = free_port(), secrets.token_hex(16)
    url = f"http://127.0.0.1:{port}"
    command = [
        *(sys.executable, "-m", "timesim", "lab", "--no-browser", "--ip=127.0.0.1"),
        *(
            f"--port={port}",
            f"--IdentityProvider.token={token}",
            "--LabApp.expose_app_in_browser=True",
        ),
        "--LabApp.extension_manager=readonly",
    ]
    with serving(command, f"{url}/api", home, **env):
        yield Lab(browser, home / "timesim-notebooks", url, token)
