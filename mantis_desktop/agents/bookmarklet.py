"""A bookmark that runs the walker in the user's own browser and copies the snapshot."""

import html
from importlib.resources import files
from urllib.parse import quote

import mantis_core as mantis

# Browsers percent-decode a javascript: address, drop its line breaks and may trim it at "#".
_KEPT_AS_THEY_ARE = " !\"$&'()*+,/:;<=>?@[\\]^`{|}"


def bookmarklet_url() -> str:
    """The whole program as one address: it loads nothing, so a page's CSP has nothing to refuse."""
    copier = files("mantis_resources").joinpath("js/bookmarklet.js").read_text(encoding="utf-8")
    program = f"void {_compact(copier).removesuffix(';')}({_compact(mantis.walker_script())})"
    return "javascript:" + quote(program, safe=_KEPT_AS_THEY_ARE)


def _compact(script: str) -> str:
    """Without indentation and comment lines, since Firefox keeps 65,536 characters of a bookmark."""
    lines = (line.strip() for line in script.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("//"))


def install_page() -> str:
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>The Mantis bookmarklet</title>
<body style="font: 18px/1.5 system-ui, sans-serif; max-width: 36em; margin: 4em auto">
<h1>The Mantis bookmarklet</h1>
<ol>
<li>Drag this link to your bookmarks bar: <a href="{html.escape(bookmarklet_url())}">Copy for Mantis</a></li>
<li>On any page, signed in or not, click that bookmark.</li>
<li>Paste into Mantis.</li>
</ol>
<p>It copies the page to your clipboard and sends nothing anywhere.</p>
</html>
"""
