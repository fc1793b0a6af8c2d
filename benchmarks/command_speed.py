"""The command line's rows for run.py. Every run is a cold start."""

import shutil
import sys

from generated_pages import SIZES, make_page
from measuring import OFFLINE_RULES, command, compare, program

FOLDER_PAGES = 400
MANTIS = program("mantis")
_PLAYWRIGHT = f"""
import shutil, sys
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    flags = ["--host-resolver-rules={OFFLINE_RULES}"]
    page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
    page.goto(sys.argv[1], wait_until="networkidle")
    if sys.argv[2:]:
        page.screenshot(path=sys.argv[2])
    else:
        import trafilatura
        print(trafilatura.extract(page.content(), output_format="markdown", with_metadata=True))
"""


def rows(inputs, real_pages, site, scratch):
    for name, path in inputs.items():
        peer = command(program("trafilatura"), "--markdown", "--with-metadata", stdin=path.read_bytes())
        ours = command(MANTIS, "convert", "--frontmatter", path)
        yield from compare("Command: convert one file", name, ours, {"trafilatura's command": peer}, seconds=3)
    yield from _folder(real_pages, scratch)
    yield from _browser(f"{site}/{inputs['usual'].name}", inputs["usual"], scratch / "shot.png")
    check = command(MANTIS, "fixtures", "check", statuses=(0, 1))
    yield from compare("Command: fixtures check", "shipped", check, {"--version": command(MANTIS, "--version")})


def _folder(real_pages, scratch):
    folder = scratch / "folder"
    folder.mkdir()
    pages = real_pages or [make_page(SIZES["usual"], seed).encode() for seed in range(40)]
    for number in range(FOLDER_PAGES):
        (folder / f"{number}.html").write_bytes(pages[number % len(pages)])

    def convert(jobs):
        # A real page may have no content, which is exit status 1.
        return command(MANTIS, "convert", folder, "-o", scratch / "out", "--overwrite", "-j", jobs, statuses=(0, 1))

    name = f"{FOLDER_PAGES} {'real' if real_pages else 'usual'} pages"
    yield from compare("Command: folder, two cores", name, convert(2), {"one core": convert(1)}, min_rounds=1)


def _browser(url, file, picture):
    playwright = (sys.executable, "-c", _PLAYWRIGHT, url)
    peers = {"Playwright + trafilatura": command(*playwright)}
    yield from compare("Command: convert a URL", "usual", command(MANTIS, "convert", url), peers, min_rounds=1)
    peers = {"without --render": command(MANTIS, "convert", file)}
    yield from compare("Command: --render", "usual", command(MANTIS, "convert", "--render", file), peers, min_rounds=1)
    screenshot = command(MANTIS, "screenshot", url, "--output", picture)
    peers = {"Playwright": command(*playwright, picture)}
    yield from compare("Command: screenshot", "usual", screenshot, peers, min_rounds=1)
    if shutil.which("tesseract"):
        peers = {"Tesseract alone": command("env", "OMP_THREAD_LIMIT=1", "tesseract", picture, "stdout")}
        yield from compare(
            "Command: read a screenshot", "usual", command(MANTIS, "convert", picture), peers, min_rounds=1
        )
