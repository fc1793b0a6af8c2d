"""Convert the page that Playwright has open: signed in, clicked through, as your script left it.

pip install playwright
python examples/playwright_capture.py https://example.com
"""

import shutil
import sys

from playwright.sync_api import Page, sync_playwright

import mantis_core as mantis


def to_markdown(page: Page) -> str:
    article = mantis.from_snapshot(page.evaluate(mantis.walker_script()))
    return mantis.to_markdown(article, frontmatter=True)


def main(url: str) -> str:
    with sync_playwright() as playwright:
        # With no Chromium on PATH, Playwright uses the one from `playwright install chromium`.
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url, wait_until="networkidle")
        return to_markdown(page)


if __name__ == "__main__":
    print(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
