"""The second job, as an engineer does it."""

import lzma
import random
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from .browser import ROOT, command_of, opened, require_same_json, saved, shell

MARKUP = "-<img src=x onerror=alert(1)>'.csv"


def choose(page: Page, *files: Path) -> bool:
    """Says whether they could be read."""
    page.locator("#files").set_input_files(files)
    page.locator("#inspect .progress").wait_for(state="detached")
    return page.locator("#inspect [role=status]").count() > 0


def find_size(page: Page, hit_ratio: str) -> None:
    page.get_by_label("Hit ratio to reach").fill(hit_ratio)
    page.keyboard.press("Enter")
    page.locator("#size .progress").wait_for(state="detached")


def require_same_inspection(page: Page, folder: Path) -> None:
    page.locator("#inspect .result summary").click()
    require_same_json(page.locator("#inspect"), folder)


def sizes_a_server(browser: Browser, width: int) -> None:
    with opened(browser, "log", width) as page:
        page.get_by_role("button", name="redis-warm.log.gz").click()
        expect(page.locator("#inspect")).to_contain_text("as redis")
        find_size(page, "80%")
        expect(page.locator("#size .config")).to_contain_text("maxmemory-policy allkeys-lru")
        require_same_json(page.locator("#size"))
        expect(page.frame_locator("iframe").locator(".answer")).to_be_visible()


def equals_the_command(browser: Browser, folder: Path) -> None:
    with opened(browser, "log") as page:
        for example in sorted(ROOT.glob("examples/*.*")):
            is_read = choose(page, Path(shutil.copy(example, folder)))
            assert is_read == (shell(f"ousted cache inspect {example}").returncode == 0), example
            if not is_read:
                continue
            require_same_inspection(page, folder)
            page.locator("#report .progress").wait_for(state="detached")
            if page.locator(".error").count():
                assert shell(f"ousted cache report {example} --output report.html", folder).returncode, example
                continue
            report = page.locator("#report")
            shell(command_of(report), folder).check_returncode()
            ours, theirs = saved(report, "Save the report"), (folder / "report.html").read_text(encoding="utf-8")
            assert ours == theirs, f"the report on {example} differs"
            find_size(page, "40%")
            require_same_json(page.locator("#size"), folder)
            # These do not fit in 32 bits.
            page.get_by_label("Capacity", exact=True).fill("5GiB" if ".log" in example.suffixes else "10%,5000000000")
            page.keyboard.press("Enter")
            require_same_json(page.locator("#simulate"), folder)


def reads_every_format(browser: Browser) -> None:
    written = ROOT / ".ci" / "release" / "written"
    with opened(browser, "log") as page:
        for sample in [*ROOT.glob("fuzz/seeds/formats/*"), *written.glob("web/*.*z*")]:
            if choose(page, sample):
                require_same_inspection(page, sample.parent)
            elif sample.suffix not in (".xz", ".zst"):
                assert shell(f"ousted cache inspect {sample}").returncode, sample


def corrects_and_refuses(browser: Browser, folder: Path) -> None:
    (table := folder / MARKUP).write_text("who,what\n" + "a,<b>x</b>\nb,y\n" * 5)
    (packed := folder / "keys.xz").write_bytes(lzma.compress(b"1\n2\n"))
    with opened(browser, "log", 390) as page:
        assert not choose(page, table)
        expect(page.locator("[data-name=key_column] .error")).to_contain_text(MARKUP)
        expect(page.locator("#peek")).to_contain_text("<b>x</b>")
        page.get_by_label("Key column").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator("#inspect [role=status]")).to_contain_text("key = column 2")
        expect(page.frame_locator("iframe").locator("h1")).to_contain_text(MARKUP)

        assert not choose(page, packed)
        assert shell(command_of(page.locator("#drop .error")), folder).returncode == 0


def reads_in_pieces_and_cancels(browser: Browser, folder: Path) -> None:
    """The file is longer than a piece, and out of order, so that it is opened again to be sorted."""
    draw = random.Random(0).randrange
    rows = (f"{draw(10**6)},user:{draw(10**5)},{draw(1, 999)},600\n" for _ in range(300_000))
    (log := folder / "long.csv").write_text("time,key,size,ttl\n" + "".join(rows))
    with opened(browser, "log") as page:
        assert choose(page, log)
        page.locator("#report").get_by_role("button", name="Cancel").click()
        expect(page.locator("#report")).to_contain_text("Cancelled")
        require_same_inspection(page, folder)


def check(browser: Browser) -> None:
    for width in (1280, 390):
        sizes_a_server(browser, width)
    reads_every_format(browser)
    with tempfile.TemporaryDirectory() as folder:
        corrects_and_refuses(browser, Path(folder))
        reads_in_pieces_and_cancels(browser, Path(folder))
        equals_the_command(browser, Path(folder))
