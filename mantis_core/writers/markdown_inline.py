"""Runs as one stretch of Markdown."""

import unicodedata

from mantis_core import tree
from mantis_core.tree import Run
from mantis_core.writers.escaping import (
    backticks_around,
    could_close_formula,
    escape_address,
    escape_text,
    safe_tex,
)
from mantis_core.writers.nesting import LINK, MARK_TAGS, groups

_DELIMITERS = {tree.STRONG: "**", tree.EMPHASIS: "*", tree.STRIKE: "~~"}
_STARS = tree.STRONG | tree.EMPHASIS


def write_runs(runs: list[Run], images: str) -> str:
    """A line break comes out as a bare newline: the block that holds it knows how to write it."""
    if len(runs) == 1 and (run := runs[0]).kind == "text" and not run.marks and run.href is None:
        return escape_text(run.text, False, could_close_formula(run.text))
    if images == "omit" and any(run.kind == "image" for run in runs):
        runs = _without_images(runs)
    text = "".join([run.text if run.kind == "text" else "$" * (run.kind == "math") for run in runs])
    dollars = "$" in text and (
        any(could_close_formula(run.text) for run in runs) or any(run.kind == "math" for run in runs)
    )
    return _InlineWriter(images, dollars).write(_merged(runs), 0, "").strip()


def _without_images(runs: list[Run]) -> list[Run]:
    kept: list[Run] = []
    for run in runs:
        if run.kind == "image":
            run = Run(" ")
        if run.kind == "text" and run.text[:1] == " " and (not kept or kept[-1].text[-1:].isspace()):
            run = Run(run.text[1:], run.marks, run.href)
        if run.text:
            kept.append(run)
    return kept


def _merged(runs: list[Run]) -> list[Run]:
    """Text is escaped a run at a time, so text that nothing will stand between must be one run."""
    merged: list[Run] = []
    for run in runs:
        last = merged[-1] if merged else None
        if last and last.marks == run.marks and last.href == run.href and last.kind == run.kind == "text":
            merged[-1] = Run(last.text + run.text, run.marks, run.href)
        else:
            merged.append(run)
    return merged


class _InlineWriter:
    def __init__(self, images: str, dollars: bool) -> None:
        self._images = images
        self._dollars = dollars

    def write(self, runs: list[Run], opened: int, before: str) -> str:
        """`before` is the character that will precede the result."""
        pieces: list[tuple[int, str]] = []
        for mark, members in groups(runs, opened):
            if not mark:
                pieces.append((0, self._run(members[0], opened)))
            elif mark == LINK:
                pieces.append((0, self._link(members, opened)))
            else:
                pieces.append((mark, self.write(members, opened | mark, "")))
        written: list[str] = []
        for index, (mark, text) in enumerate(pieces):
            if mark:
                following = pieces[index + 1] if index + 1 < len(pieces) else (0, "")
                after = following[1][:1] if not following[0] or following[1][:1].isspace() else "<"
                text = _marked(mark, text, written[-1][-1] if written else before, after, bool(opened & _STARS))
            if written and text:
                text = _kept_apart(written, text, is_markup=text[0] == "[")
            if text:
                written.append(text)
        return "".join(written)

    def _link(self, runs: list[Run], opened: int) -> str:
        text = self.write(runs, opened | LINK, "[")
        label = text.strip()
        if not label:
            return text
        start = text.index(label[0])
        label = "\\" + label if label[0] == "^" else label
        return f"{text[:start]}[{label}]({escape_address(runs[0].href or '')}){text[len(text.rstrip()) :]}"

    def _run(self, run: Run, opened: int) -> str:
        if run.kind == "text":
            if run.marks & tree.CODE:
                return _code_span(run.text)
            return escape_text(run.text, bool(opened & LINK), self._dollars)
        if run.kind == "image":
            description = escape_text(run.text, True, self._dollars)
            description = "\\" + description if description.startswith("^") else description
            address = escape_address(run.src or "")
            if self._images == "alt":
                return f"![{description}]({address})"
            return description or "image" if opened & LINK or not address else f"[{description or 'image'}]({address})"
        if run.kind == "math":
            return f"${safe_tex(run.text)}$"
        return f"[^{run.text}]" if run.kind == "note" else "\n"


def _kept_apart(written: list[str], text: str, is_markup: bool) -> str:
    """Escapes where two pieces, each harmless alone, would make markup together."""
    last = written[-1]
    if is_markup and last[-1] in "!^":
        written[-1] = f"{last[:-1]}\\{last[-1]}"
    elif last[-1] == "]" and text[0] in "(:":
        return "\\" + text
    elif last[-1] == text[0] == "$" and not last.endswith("\\$"):
        return " " + text
    return text


def _code_span(text: str) -> str:
    fence = backticks_around(text, 1)
    padding = " " if text[0] == "`" or text[-1] == "`" or (text[0] == text[-1] == " " and text.strip()) else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def _marked(mark: int, text: str, before: str, after: str, inside_stars: bool) -> str:
    """Uses Markdown's delimiters where CommonMark is sure to read them as meant, and a tag elsewhere."""
    body = text.strip()
    if not body:
        return text
    leading, trailing = text[: text.index(body[0])], text[len(text.rstrip()) :]
    before, after = leading or before or " ", trailing or after or " "
    delimiter = _DELIMITERS.get(mark)
    if delimiter:
        opens = before.isspace() or _is_punctuation(before) or not _is_punctuation(body[0])
        closes = after.isspace() or _is_punctuation(after) or not _is_punctuation(body[-1])
        # A delimiter that could also close is misread inside, or straight after, another of its kind.
        only_opens = before.isspace() or (_is_punctuation(before) and not _is_punctuation(body[0]))
        is_clear = before != delimiter[0] and (only_opens or not inside_stars or mark == tree.STRIKE)
        if opens and closes and is_clear:
            return f"{leading}{delimiter}{body}{delimiter}{trailing}"
    return f"{leading}<{MARK_TAGS[mark]}>{body}</{MARK_TAGS[mark]}>{trailing}"
