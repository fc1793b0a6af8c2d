"""The library's rows for run.py."""

import importlib
import importlib.util
import json
import sys
from pathlib import Path

import lxml.html
from measuring import command, new_children, peak_mb, race, row

import mantis_core as mantis

MAIN_CONTENT = "Library: bytes to Markdown with metadata"
WHOLE_PAGE = "Library: whole page"


def main_content(html):
    return mantis.to_markdown(mantis.from_html(html), frontmatter=True)


def whole_page(html):
    return mantis.to_markdown(mantis.from_html(html, strategy="all"))


def as_json(html):
    return json.dumps(mantis.from_html(html).to_dict())


def outline(html):
    return mantis.to_markdown(mantis.from_html(html), max_chars=12_000, budget="outline")


def trafilatura(html):
    return importlib.import_module("trafilatura").bare_extraction(html, include_comments=False, with_metadata=True)


def bare_walk(html):
    return sum(len(element.text or "") for element in lxml.html.fromstring(html).iter())


def converters():
    """Whole-page converters. The last two are compiled code, and are timed where they are installed."""
    calls = {
        "markdownify": lambda module, text: module.markdownify(text),
        "html_to_markdown": lambda module, text: module.convert(text),
        "turbohtml": lambda module, text: module.parse(text).to_markdown(),
    }
    modules = {name: importlib.import_module(name) for name in calls if importlib.util.find_spec(name)}
    return {name: lambda html, name=name: calls[name](modules[name], html.decode(errors="replace")) for name in modules}


def rows(inputs, real_pages):
    works = [
        (MAIN_CONTENT, main_content, {"trafilatura": trafilatura, "lxml parse and walk": bare_walk}),
        (WHOLE_PAGE, whole_page, converters()),
        ("Library: article JSON", as_json, {"Markdown": main_content}),
        ("Library: outline budget", outline, {"no budget": main_content}),
    ]
    for work, ours, peers in works:
        functions = [ours, *peers.values()]
        for function in functions:
            function(inputs["small"].read_bytes())
        for name, path in inputs.items():
            html = path.read_bytes()
            seconds = race(*(lambda function=function, html=html: function(html) for function in functions), seconds=1)
            peak = peak_mb(command(sys.executable, __file__, ours.__name__, path), new_children())
            yield from (row(work, name, seconds[0], *peer, peak) for peer in zip(peers, seconds[1:], strict=True))
        if real_pages and work in (MAIN_CONTENT, WHOLE_PAGE):
            seconds = _mean_seconds(functions, real_pages)
            name = f"{len(real_pages)} real pages, each"
            yield from (row(work, name, seconds[0], *peer, None) for peer in zip(peers, seconds[1:], strict=True))


def _mean_seconds(functions, pages):
    times = [
        race(*(lambda function=function, html=html: function(html) for function in functions), seconds=0, min_rounds=1)
        for html in pages
    ]
    return [sum(column) / len(pages) for column in zip(*times, strict=True)]


if __name__ == "__main__":  # One conversion in a process of its own, to be weighed.
    globals()[sys.argv[1]](Path(sys.argv[2]).read_bytes())
