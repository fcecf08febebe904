"""Writes the page as one file, around WebAssembly that is already built: assemble.py OUSTED.wasm PAGE.html"""

import base64
import gzip
import json
import posixpath
import re
import sys
from pathlib import Path

WEB = Path(__file__).resolve().parent
SOURCE = WEB / "src"
STYLES = ["base", "exercise", "log", "print"]
EXAMPLES = ["web.csv", "access.log.gz", "redis-warm.log.gz", "prompts.jsonl.gz"]
MAX_BYTES = 4_000_000


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def import_map() -> str:
    """A page that is opened from disk can fetch no module, so each becomes a data: URL, and is imported by name."""

    def url(name: str) -> str:
        def by_name(found: re.Match[str]) -> str:
            return f'from "{posixpath.normpath(posixpath.join(posixpath.dirname(name), found[1]))}"'

        text = re.sub(r'from "(\.[^"]+)"', by_name, (SOURCE / name).read_text(encoding="utf-8"))
        return "data:text/javascript;base64," + encoded(f"{text}//# sourceURL={name}\n".encode())

    names = sorted(path.relative_to(SOURCE).as_posix() for path in SOURCE.rglob("*.js"))
    return json.dumps({"imports": {name: url(name) for name in names if name != "worker.js"}}, indent=0)


def page(wasm: bytes) -> str:
    files = {
        "ousted.wasm.gz": gzip.compress(wasm, mtime=0),
        "worker.js": (SOURCE / "worker.js").read_bytes(),
        **{f"examples/{name}": (WEB.parent / "examples" / name).read_bytes() for name in EXAMPLES},
    }
    scripts = [
        *(f'<script type="text/plain" data-file="{name}">{encoded(it)}</script>' for name, it in files.items()),
        f'<script type="importmap">{import_map()}</script>',
        '<script type="module">import "main.js";</script>',
    ]
    styles = "\n".join((WEB / "style" / f"{name}.css").read_text(encoding="utf-8") for name in STYLES)
    html = (WEB / "index.html").read_text(encoding="utf-8")
    return html.replace("<!-- styles -->", f"<style>\n{styles}</style>").replace("<!-- scripts -->", "\n".join(scripts))


def main() -> None:
    wasm, output = map(Path, sys.argv[1:])
    size = output.write_bytes(page(wasm.read_bytes()).encode())
    print(f"wrote {output}: {size / 1e6:.2f} MB")
    if size > MAX_BYTES:
        sys.exit(f"the page may take at most {MAX_BYTES:,} bytes")


if __name__ == "__main__":
    main()
