"""How fast each layout of web log is read, and what the model of nginx costs."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache as once
from pathlib import Path

from cache import ONE_LRU_RUN, ours
from logs import AGENTS, FIRST_SECOND, requests, written
from measure import at_least, at_most

TARGET_MEGABYTES_PER_SECOND = 400
COMBINED = '{client} - - [{local} +0000] "GET {url} HTTP/1.1" {status} {size} "https://example.com/" "{agent}"'
LAYOUTS = {
    "Combined": COMBINED,
    "Combined, with a host and a cache status": f"example.com:443 {COMBINED} {{cache}}",
    "Squid": "{unix}.{ms}     16 {client} TCP_{cache}/{status} {size} GET http://example.com{url} - "
    "HIER_DIRECT/192.0.2.1 text/html",
    "CloudFront": "{day}\t{time}\tOSL50-C1\t{size}\t{client}\tGET\td0.cloudfront.net\t{url}\t{status}\t-\t{word}\t-\t-\t"
    "{cache}\t4f4c8db65c706106==\texample.com\thttps\t484\t0.410",
    "IIS": "{day} {time} 192.0.2.1 GET {url} - 443 - {client} {word} - {status} 0 0 153",
    "HAProxy": "Feb 25 {time} lb haproxy[733]: {client}:41514 [{local}.{ms}] www pool/web1 0/0/1/30/31 {status} {size} "
    '- - ---- 2/2/0/0/0 0/0 "GET {url} HTTP/1.1"',
    "AWS load balancer": "https {day}T{time}.{ms}000Z app/front/0a1b {client}:49765 192.0.2.1:80 0.000 0.095 0.000 "
    '{status} {status} 556 {size} "GET https://example.com:443{url} HTTP/1.1" "{agent}" TLS_AES_128_GCM_SHA256 TLSv1.3 '
    'arn:aws:elasticloadbalancing:eu-north-1:0:targetgroup/web/0a1b "Root=1-c8ae360c" "example.com" "-" 0',
    "Envoy": '[{day}T{time}.{ms}Z] "GET {url} HTTP/1.1" {status} - 0 {size} 3 2 "{client}" "{agent}" '
    '"cc21d9b0-cf5c-432b-8c7e-98aeb7988cd2" "example.com" "192.0.2.1:80"',
    "`--log-format`": "{day}T{time}+00:00|{status}|GET|{url}|{size}|0.004|{agent}",
}
HEADERS = {
    "CloudFront": "#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status "
    "cs(Referer) cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header "
    "cs-protocol cs-bytes time-taken",
    "IIS": "#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) "
    "cs(Referer) sc-status sc-substatus sc-win32-status time-taken",
}
FLAGS = {
    "`--log-format`": [
        "--log-format",
        "$time_iso8601|$status|$request_method|$request_uri|$body_bytes_sent|$request_time|$http_user_agent",
    ]
}


@once
def dates(second: int) -> dict[str, str]:
    time = datetime.fromtimestamp(FIRST_SECOND + second, UTC)
    forms = {"local": "%d/%b/%Y:%H:%M:%S", "day": "%Y-%m-%d", "time": "%H:%M:%S"}
    return {"unix": str(FIRST_SECOND + second)} | {name: time.strftime(form) for name, form in forms.items()}


def lines(layout: str, count: int) -> Iterator[str]:
    if layout in HEADERS:
        yield HEADERS[layout]
    for index, (second, key, size, share) in enumerate(requests(count)):
        client = int(share * 1e6) % 250
        agent = AGENTS[client % len(AGENTS)]
        yield LAYOUTS[layout].format(
            **dates(second),
            ms=f"{index % 1000:03}",
            client=f"192.0.2.{client}",
            url=f"/assets/{key % 100}/item-{key}.html",
            status=200 if share < 0.9 else 304 if share < 0.97 else 404,
            size=size,
            cache="HIT" if client % 2 else "MISS",
            agent=agent,
            word=agent.replace(" ", "+"),
        )


def log_of(layout: str) -> Path:
    return written("web.log", lines(layout, 2_000_000))


def layouts() -> None:
    for layout in LAYOUTS:
        path = log_of(layout)
        seconds, _ = ours("simulate", path, *ONE_LRU_RUN, *FLAGS.get(layout, []))
        at_least(f"Web log, {layout}: `lru`", path.stat().st_size / 1e6 / seconds, TARGET_MEGABYTES_PER_SECOND, "MB/s")
        path.unlink()


def nginx() -> None:
    path = log_of("Combined, with a host and a cache status")
    seconds, lru_seconds = (
        ours("simulate", path, "--policy", policy, "--capacity", "256MiB", "--ttl", "10m")[0]
        for policy in ("nginx", "lru")
    )
    path.unlink()
    at_most("Web log: `nginx`, to `lru` with TTLs", seconds / lru_seconds, 3, "times")
