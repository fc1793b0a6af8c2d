"""Times each feature through each interface, beside a peer or a baseline, with its peak memory.

    pip install -e ".[benchmark]"
    python benchmarks/run.py [--pages DIR] [--only GROUP...] [--json FILE]

It needs Chromium on PATH, and uses no network but loopback.
"""

import argparse
import contextlib
import gzip
import json
import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import command_speed
import library_speed
import server_speed
from generated_pages import SIZES, make_page
from measuring import OFFLINE_RULES

REAL_PAGES = 50
SCRIPTS = {"window": ("window_speed.py", "window_stalls.py")}
GROUPS = ("library", "command", "servers", *SCRIPTS)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=Path, metavar="DIR", help="real .html or .html.gz pages, never rendered")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also save the rows")
    arguments = parser.parse_args()
    started, rows = time.monotonic(), []
    print(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} cores\n")
    print("| Work | Input | Mantis, ms | Beside | Its ms | Times as fast | Peak MB |\n|---|---|--:|---|--:|--:|--:|")
    for row in measure(arguments.only, read_pages(arguments.pages) if arguments.pages else []):
        rows.append(row)
        print(table_line(row), flush=True)
    print("\n| Ten times the input | Times the time | Times the memory |\n|---|--:|--:|", *growth(rows), sep="\n")
    print(f"\nThis took {time.monotonic() - started:.0f} s.")
    if arguments.json:
        arguments.json.write_text(json.dumps(rows, indent=2))


def read_pages(folder):
    paths = sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")])
    if not paths:
        sys.exit(f"{folder} holds no .html or .html.gz file.")
    chosen = paths[:: max(1, len(paths) // REAL_PAGES)][:REAL_PAGES]
    return [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in chosen]


def measure(groups, real_pages):
    with tempfile.TemporaryDirectory() as folder, serving(folder) as site:
        scratch = Path(folder)
        # An installed Mantis has its bytecode, as the peers do. In a clone, the first run of each command writes it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["MANTIS_HOME"] = str(scratch / "home")
        os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f'--host-resolver-rules="{OFFLINE_RULES}"'
        inputs = {name: scratch / f"{size}.html" for name, size in SIZES.items()}
        for name, path in inputs.items():
            path.write_text(make_page(SIZES[name]))
        if "library" in groups:
            yield from library_speed.rows(inputs, real_pages)
        if "command" in groups:
            yield from command_speed.rows(inputs, real_pages, site, scratch)
        if "servers" in groups:
            yield from server_speed.rows(inputs, site)
        for script in (script for group in groups for script in SCRIPTS.get(group, ())):
            output = subprocess.check_output([sys.executable, Path(__file__).with_name(script), "--json"], text=True)
            yield from json.loads(output.splitlines()[-1])


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def table_line(row):
    ours, theirs = row["seconds"], row["peer_seconds"]
    memory = f"{row['peak_mb']:.0f}" if row["peak_mb"] else ""
    cells = (
        row["work"],
        row["input"],
        f"{ours * 1000:.1f}",
        row["peer"],
        f"{theirs * 1000:.1f}",
        f"{theirs / ours:.2f}",
    )
    return f"| {' | '.join(cells)} | {memory} |"


def growth(rows):
    usual = {row["work"]: row for row in rows if row["input"].startswith("usual")}
    larger = {row["work"]: row for row in rows if row["input"].startswith("ten times") and row["work"] in usual}
    for work, row in larger.items():
        memory = f"{row['peak_mb'] / usual[work]['peak_mb']:.1f}" if row["peak_mb"] and usual[work]["peak_mb"] else ""
        yield f"| {work} | {row['seconds'] / usual[work]['seconds']:.1f} | {memory} |"


if __name__ == "__main__":
    main()
