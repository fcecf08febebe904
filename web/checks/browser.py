"""Opening the page, and comparing what it saves with what its command prints."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "target" / "ousted.html").as_uri()
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 300_000
# Chromium silently drops what a page downloads past ten files a second, and a fast machine gets there.
DOWNLOAD_PAUSE_MS = 120


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@contextmanager
def opened(browser: Browser, link: str = "", width: int = 1280) -> Iterator[Page]:
    """Fails if the page ever writes to the console, asks the network, opens a dialog or scrolls sideways."""
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.set_default_timeout(PATIENCE_MS)
    problems: list[str] = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    own = (PAGE, "blob:", "data:")
    page.context.on("request", lambda request: None if request.url.startswith(own) else problems.append(request.url))
    page.goto(f"{PAGE}#{link}")
    page.locator("#starting").wait_for(state="detached")
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width, "the page scrolls sideways"
    assert not problems, problems
    page.close()


def saved(result: Locator, label: str = "Save JSON") -> str:
    button = result.get_by_role("button", name=label)
    # It must be in reach of a mouse, but a real click could miss: a chart that is drawn late may scroll the page.
    button.click(trial=True)
    result.page.wait_for_timeout(DOWNLOAD_PAUSE_MS)
    with result.page.expect_download() as download:
        button.press("Enter")
    return download.value.path().read_text(encoding="utf-8")


def command_of(result: Locator) -> str:
    return result.locator(".command pre").text_content() or ""


def shell(command: str, folder: Path = ROOT) -> subprocess.CompletedProcess[str]:
    """`ousted` is the binary that the environment's OUSTED names."""
    script = f'ousted() {{ "{Path(os.environ["OUSTED"]).resolve()}" "$@"; }}; {command}'
    return subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, encoding="utf-8", check=False)


def require_same_json(result: Locator, folder: Path = ROOT) -> None:
    ours, command = saved(result), command_of(result)
    theirs = shell(f"{command} --format json", folder)
    assert ours == theirs.stdout, f"the page differs from {command}\n{theirs.stderr}"
