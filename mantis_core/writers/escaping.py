"""Backslashes for text that Markdown would otherwise read as markup, and for no other."""

import re

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_MAY_NEED_ESCAPE = re.compile(r"[\\*_`\[\]<&~]")
_ALWAYS = (
    rf"\\(?={_PUNCTUATION}|\Z)|`|(?<! )\*|\*(?! )"
    r"|<(?=[A-Za-z/!?]|\S*@|\Z)|&(?=#?\w+;|#?\w*\Z)|~(?=~|\Z)|(?<=~)~|\A~"
    r"|(?<![^\W_])(?<! )_|(?<= )_(?! )|(?<=[^\W_])_(?![^\W_])"
)
_IN_TEXT = re.compile(_ALWAYS + r"|\[(?=\^|\Z)|(?<=\^)\[|\](?=\()")
_IN_LINK = re.compile(_ALWAYS + r"|[\[\]]")
_TILDE_PAIR = re.compile(r"(?<!\\)~(?=\S[^~]*(?<=\S)~)")
_CLOSING_DOLLAR = re.compile(r"(?<! )\$(?!\d)")
_BLOCK_START = re.compile(
    r"#{1,6}(?: |\Z)|>|[-+](?: |\Z)|[-=|: ]*[-=][-=|: ]*\Z|\[(?:(?:[^\]\\]|\\.)*+\]:|[ xX]\](?: |\Z)|![A-Za-z]+\])|\$\$"
)
_LIST_NUMBER = re.compile(r"(\d{1,9})([.)](?: |\Z))")
_MAY_START_BLOCK = frozenset("#>-+=|:[$")
_UNSAFE_IN_ADDRESS = re.compile(r"[\x00-\x20\x7f<>\\`|\u2028\u2029\x85\xa0]")
_MAY_NEED_ESCAPE_IN_ADDRESS = re.compile(_UNSAFE_IN_ADDRESS.pattern[:-1] + "();]")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_BALANCED = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+\Z")


def escape_text(text: str, in_link: bool, dollars: bool) -> str:
    if _MAY_NEED_ESCAPE.search(text):
        text = (_IN_LINK if in_link else _IN_TEXT).sub(r"\\\g<0>", text)
        if "~" in text:
            text = _TILDE_PAIR.sub(r"\\~", text)
    return text.replace("$", "\\$") if dollars else text


def could_close_formula(text: str) -> bool:
    return "$" in text and bool(_CLOSING_DOLLAR.search(text))


def escape_line_start(line: str) -> str:
    first = line[:1]
    if first in _MAY_START_BLOCK and _BLOCK_START.match(line):
        return "\\" + line
    if first.isdigit() and (number := _LIST_NUMBER.match(line)):
        return f"{number[1]}\\{line[number.end(1) :]}"
    return line


def escape_address(address: str) -> str:
    if not _MAY_NEED_ESCAPE_IN_ADDRESS.search(address):
        return address
    address = _UNSAFE_IN_ADDRESS.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), address)
    if ";" in address:
        address = _ENTITY.sub(r"\\&", address)
    if ("(" in address or ")" in address) and not _BALANCED.match(address):
        address = address.replace("(", "\\(").replace(")", "\\)")
    return address


def backticks_around(text: str, at_least: int) -> str:
    longest = max(map(len, re.findall("`+", text))) if "`" in text else 0
    return "`" * max(at_least, longest + 1)


def safe_tex(tex: str) -> str:
    """TeX that can't end its own delimiters, nor be read as a tag or a link where maths is not rendered."""
    tex = re.sub(r"(?<!\\)\$", r"\\$", tex)
    tex = re.sub(r"<(?=[A-Za-z/!?])", "< ", tex).replace("](", "] (")
    return tex + "{}" if tex.endswith("\\") else tex
