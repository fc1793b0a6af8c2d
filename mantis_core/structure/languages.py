"""The language of a code block, from the names that highlighters leave in the markup."""

import re

from mantis_core.page import Element

_KNOWN = frozenset(
    [
        "bash",
        "sh",
        "shell",
        "zsh",
        "console",
        "powershell",
        "bat",
        "c",
        "cpp",
        "c++",
        "csharp",
        "c#",
        "cs",
        "css",
        "scss",
        "dart",
        "diff",
        "dockerfile",
        "elixir",
        "erlang",
        "go",
        "graphql",
        "groovy",
        "haskell",
        "html",
        "ini",
        "java",
        "javascript",
        "js",
        "jsx",
        "json",
        "julia",
        "kotlin",
        "latex",
        "lua",
        "makefile",
        "markdown",
        "matlab",
        "nginx",
        "objectivec",
        "perl",
        "php",
        "python",
        "py",
        "r",
        "ruby",
        "rust",
        "scala",
        "sql",
        "swift",
        "toml",
        "tsx",
        "typescript",
        "ts",
        "vue",
        "xml",
        "yaml",
        "yml",
    ]
)
_NO_LANGUAGE = frozenset(("none", "default", "nohighlight", "plain", "plaintext", "undefined", "auto", "unknown"))
_NAMED_IN_CLASS = re.compile(
    r"(?:^|\s)(?:highlight-(?:source-|text-)?|language-|lang-|mw-highlight-lang-|brush:\s*|sourceCode\s+)([^\s;]+|\S)"
)
_SAFE_NAME = re.compile(r"[\w+#.;-]{1,40}\Z")
_LEVELS_OF_WRAPPERS = 7
_NOT_A_LANGUAGE = re.compile(r"wrapper|container|block|code|line|row|table|box|content|[a-z]{2}-[a-z]{2}\Z")


def known_language(name: str) -> str | None:
    return name if name in _KNOWN or name in ("text", "plaintext") else None


def language_of(block: Element) -> str | None:
    """Looks at the code, then outwards through the wrappers that hold no other code."""
    holders = [*block.iter("code")][:1] + [block]
    for ancestor in block.iterancestors():
        if len(holders) > _LEVELS_OF_WRAPPERS or ancestor.tag in ("body", "article", "main", "li") or len(ancestor) > 4:
            break
        holders.append(ancestor)
    for holder in holders:
        if name := _declared(holder, is_code=holder is block or holder.tag == "code"):
            return None if name.lower() in _NO_LANGUAGE else name
    return None


def _declared(element: Element, is_code: bool) -> str | None:
    classes = element.get("class", "")
    names = [element.get(name, "") for name in ("data-language", "data-lang", "data-code-language", "language")]
    names += _NAMED_IN_CLASS.findall(f"{classes} {element.get('data-syntaxhighlighter-params', '')}")
    if is_code or "highlight" in classes:
        names += [name for name in (*classes.lower().split(), element.get("lang", "")) if name in _KNOWN]
    if not is_code:
        names = [name for name in names if name in _KNOWN or (len(name) > 2 and not _NOT_A_LANGUAGE.match(name))]
    return next((name.removesuffix("-basic") for name in names if _SAFE_NAME.match(name)), None)
