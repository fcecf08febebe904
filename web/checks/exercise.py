"""The first job, as a student does it."""

import re
import shlex
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, expect

from .browser import PAGE, ROOT, command_of, opened, require_same_json

MARKUP = "<img/src=x/onerror=alert(1)>"


def follow(page: Page, link: str) -> None:
    # The page hears of the new address before this does.
    wait = "url => new Promise(done => { addEventListener('hashchange', () => done()); location = url; })"
    page.evaluate(wait, f"{PAGE}#{link}")
    page.locator("#exercise-results:not([aria-busy])").wait_for(state="attached")


def steps_and_shares(browser: Browser, width: int) -> None:
    with opened(browser, width=width) as page:
        expect(page.locator(".sheet h2")).to_have_text(
            [re.compile("fifo .* 15 faults"), re.compile("lru .* 12 faults")]
        )
        page.get_by_label("Remove this policy").last.click()
        page.get_by_label("Reference string").fill("1 2 3 4 1 2 5 1 2 3 4 5")
        expect(page.locator(".sheet h2")).to_have_text([re.compile("9 faults")])
        expect(page.locator("#curve .anomaly")).to_contain_text("9 at 3 frames, but 10 at 4")
        expect(page.locator("#curve svg:visible circle")).to_have_count(1)

        page.get_by_label("Policy", exact=True).select_option("clock")
        expect(page.locator(".sheet h2")).to_contain_text("clock")
        page.get_by_role("button", name="Step", exact=True).focus()
        for key in ["Enter", "Enter", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]:
            page.keyboard.press(key)
        expect(page.locator(".story")).to_contain_text("Page 4 evicts page 1: the first page with a clear use bit")
        expect(page.locator("td.current.hand")).to_have_text("2u0")
        expect(page).to_have_url(re.compile("policy=clock&step=4$"))
        with opened(browser, page.url.partition("#")[2], width) as shared:
            expect(shared.locator(".story")).to_contain_text("Page 4 evicts page 1")
        page.get_by_role("button", name="Play").click()
        expect(page.locator("#position-text")).to_have_text(re.compile("^([6-9]|1.) of 12"))


def practises(browser: Browser) -> None:
    with opened(browser, "refs=1+2+1+3&capacity=2&policy=lru&mode=practice", 390) as page:
        expect(page.locator(".sheet h2")).to_have_text("lru with 2 frames")
        expect(page.locator(".frame td > span:visible, #curve:visible")).to_have_count(0)
        for guess in ["Fault, no eviction", "Fault, no eviction", "Hit", "Fault, evict page 1"]:
            page.get_by_role("button", name=guess).click()
        expect(page.locator(".story")).to_contain_text(re.compile("Not .* evicts page 2: requested longest ago"))
        expect(page.locator(".question")).to_contain_text("3 of 4 right")


def prints_every_step(browser: Browser) -> None:
    with opened(browser, "refs=(1..6)x10&capacity=3&policy=lru&step=2") as page:
        page.locator(".sheet").wait_for()
        page.pdf()
        page.emulate_media(media="print")
        expect(page.locator(".request td:visible")).to_have_count(60)
        expect(page.locator(".ahead:visible")).to_have_count(0)
        assert page.locator(".grid:visible").count() > 1


def refuses_beside_the_field(browser: Browser) -> None:
    cases = [
        ("refs=1+2&capacity=0", "capacity", "is not a capacity"),
        ("refs=1+2", "capacity", "“Frames: 3”"),
        ("refs=&capacity=2", "source", "request"),
        ("refs=1+2&capacity=2&policy=clock:bits=x", "policy", "whole number"),
        ("refs=1+2&capacity=2&answer=x", "answer", "whole number"),
        ("refs=1+2&capacity=2&hit_time=1ns", "hit_time", "“Miss time”"),
        ("refs=1..500&capacity=500", "source", "too large for a browser"),
        (urlencode({"refs": "1 2", "capacity": 2, "policy": MARKUP}), "policy", MARKUP),
    ]
    with opened(browser) as page:
        for link, field, words in cases:
            follow(page, link)
            expect(page.locator(f"#exercise [data-name={field}] .error")).to_contain_text(words)
            assert "--" not in "".join(page.locator(".error > p").all_text_contents())


def links_of_the_manual(fields: list[str | None]) -> list[str]:
    text = "".join(path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    links = []
    for command in re.findall(r"^\$ ousted cache explain (--refs .*)", text.replace("\\\n", ""), re.MULTILINE):
        words = shlex.split(command.replace("--line-size", "--page-size"))
        pairs = [(flag[2:].replace("-", "_"), value) for flag, value in zip(words[::2], words[1::2], strict=False)]
        links.append(urlencode([pair for pair in pairs if pair[0] in [*fields, "policy"]]))
    assert links
    return list(dict.fromkeys(links))


def equals_the_command(browser: Browser) -> None:
    with opened(browser) as page:
        examples = [(it.get_attribute("href") or "")[1:] for it in page.locator("#exercise-examples a").all()]
        fields = [it.get_attribute("name") for it in page.locator("#exercise-form [name]").all()]
        awkward = urlencode({"refs": f"-1 {MARKUP} it's $HOME\né -1", "capacity": 2})
        every_policy = "refs=(1..9)x3+(2+4(w)+11)x5+20..1&capacity=5&policy=all"
        for link in [*reversed(examples), *links_of_the_manual(fields), every_policy, awkward]:
            follow(page, link)
            assert not page.locator(".error").all_text_contents(), link
            require_same_json(page.locator("#exercise-command"))
        expect(page.locator(".story")).to_contain_text("page -1")
        assert MARKUP in command_of(page.locator("#exercise-command"))


def check(browser: Browser) -> None:
    for width in (1280, 390):
        steps_and_shares(browser, width)
    practises(browser)
    prints_every_step(browser)
    refuses_beside_the_field(browser)
    equals_the_command(browser)
