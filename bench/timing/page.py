"""The page in headless Chromium, opened from disk. Each time is taken inside the page, and ends when it has painted."""

import shutil
import subprocess
from pathlib import Path
from statistics import median

from cache import FRAMES, ONE_LRU_RUN
from measure import OUSTED, REPEATS, WORK, at_most, best, require_equal
from playwright.sync_api import Page, sync_playwright

ROOT = WORK.parent.parent
PAGE = (ROOT / "target" / "ousted.html").as_uri()
SETTLING_MS = 1500
STOPWATCH = """
let start = 0;
addEventListener("keydown", (event) => (start = event.timeStamp), true);
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.awaitNew = (selector) => (window.elapsed = new Promise((done) => {
  const old = document.querySelector(selector);
  new MutationObserver((_, observer) => {
    if ([null, old].includes(document.querySelector(selector))) return;
    observer.disconnect();
    painted().then(() => done(performance.now() - start));
  }).observe(document, { childList: true, subtree: true });
}), null);
awaitNew(".sheet");
"""


def milliseconds_after(page: Page, key: str, selector: str) -> float:
    page.evaluate("awaitNew", selector)
    page.keyboard.press(key)
    return page.evaluate("elapsed")


def typing(page: Page) -> list[float]:
    page.get_by_label("Reference string").focus()
    page.keyboard.press("End")
    times = []
    for key in "20314253012031425301":
        page.keyboard.press("Space")
        page.wait_for_timeout(150)
        times.append(milliseconds_after(page, key, "#exercise-command .command"))
    return times


def one_run(page: Page, trace: Path) -> None:
    page.goto(PAGE)
    page.evaluate("elapsed")
    page.goto(f"{PAGE}#log")
    page.locator("#files").set_input_files(trace)
    page.get_by_text("Choose the policies").click()
    page.get_by_label("Policies").last.fill("lru")
    page.keyboard.press("Enter")
    page.locator("#report .command").wait_for(timeout=120_000)
    page.get_by_label("Capacity", exact=True).fill(str(FRAMES))
    seconds = min(milliseconds_after(page, "Enter", "#simulate .command") for _ in range(REPEATS)) / 1000
    native = best(OUSTED, "cache", "simulate", trace, *ONE_LRU_RUN, "--threads", 1)
    require_equal(
        trace.name, page.locator("#simulate .result > pre").inner_text().split(), native.output.decode().split()
    )
    work = f"The page: one LRU run on {trace.name}, {seconds:.2f} s against {native.seconds:.2f} s on one thread"
    at_most(work, seconds / native.seconds, 3, "times")


def measure(traces: list[Path]) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        openings = []
        for _ in range(REPEATS):
            page = browser.new_page()
            page.add_init_script(STOPWATCH)
            # A user's browser has finished starting.
            page.wait_for_timeout(SETTLING_MS)
            page.goto(PAGE)
            openings.append(page.evaluate("elapsed"))
        at_most("The page: opening, until the example is drawn", median(openings) / 1000, 1, "s")
        times = typing(page)
        at_most("The page: from a key press to the new grids, median", median(times), 50, "ms")
        at_most(f"The page: the slowest of {len(times)} key presses", max(times), 50, "ms")
        for trace in traces:
            page = browser.new_page()
            page.add_init_script(STOPWATCH)
            one_run(page, trace)


def in_chromium(zipf: Path) -> None:
    subprocess.run([ROOT / "web" / "build"], check=True, stdout=subprocess.DEVNULL)
    text = zipf.with_suffix(".txt")
    subprocess.run([OUSTED, "cache", "convert", zipf, "--output", text], check=True, capture_output=True)
    measure([zipf, text])
