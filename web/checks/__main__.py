"""After web/build: OUSTED=target/release/ousted python -m web.checks"""

from . import exercise, log
from .browser import chromium

with chromium() as browser:
    exercise.check(browser)
    log.check(browser)
print("the page does both jobs as the command does, with no error and no network request")
