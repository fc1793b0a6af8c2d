"""How much memory grows over many captures in a row, headless and in the window's controller.

python benchmarks/browser_memory.py [--captures 200]
"""

import argparse
import sys

import psutil
from browser_rig import Window, serving, stay_offline
from generated_pages import SIZES, make_page
from measuring import family, peak_mb

from mantis_desktop.browser.headless import HeadlessBrowser
from mantis_desktop.browser.inputs import CaptureOptions, LocalDocument

WARM_UP = 10
MOST_GROWTH = 0.25


def growth(name, capture, captures):
    """Memory after the warm-up and after `captures` more, each the mean of several moments."""
    sizes = []
    for number in range(WARM_UP + captures):
        capture(number)
        if number in range(WARM_UP - 5, WARM_UP) or number >= WARM_UP + captures - 5:
            sizes.append(peak_mb(lambda: None, lambda: family(psutil.Process())))
    before, after = sum(sizes[:5]) / 5, sum(sizes[5:]) / 5
    print(f"{name:18} {before:5.0f} MB -> {after:5.0f} MB  {after / before - 1:+.0%}", flush=True)
    return after / before - 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--captures", type=int, default=200)
    parser.add_argument("--only", choices=("headless", "browsing", "pasting"))
    arguments = parser.parse_args()
    stay_offline()
    pages = [make_page(SIZES["usual"], seed) for seed in range(20)]
    results = []
    with serving(pages) as url_of:
        if arguments.only in (None, "headless"):
            with HeadlessBrowser() as browser:
                options = CaptureOptions(scroll=False)
                results.append(
                    growth("headless", lambda n: browser.capture(url_of(n), options).result(), arguments.captures)
                )
        if arguments.only in (None, "browsing"):
            with Window() as window:
                results.append(growth("window, browsing", lambda n: window.browse(url_of(n)), arguments.captures))
        if arguments.only in (None, "pasting"):
            with Window() as window:
                documents = [LocalDocument(page) for page in pages]
                results.append(growth("window, pasting", lambda n: window.show(documents[n % 20]), arguments.captures))
    return max(results) >= MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
