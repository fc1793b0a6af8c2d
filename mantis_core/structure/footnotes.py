"""Footnotes: a short raised link to a later block cites it, and that block moves to the end as a note."""

import re

from mantis_core import look as L
from mantis_core import tree
from mantis_core.page import Element, text_of
from mantis_core.structure.builder import Builder
from mantis_core.structure.flow import Flow, Style
from mantis_core.tree import Footnote, Node, Paragraph, Run

_MARKER = re.compile(r"[\[(]?\s*((?:note |nb )?\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡]{1,3})\s*[\])]?\.?\Z", re.IGNORECASE)
_NOTE_NAME = re.compile(r"note|fn|ftn|edn|cite|ref", re.IGNORECASE)
_BACKLINK_NAME = re.compile(r"back-?(?:ref|link)|reversefootnote|footnote-(?:back|return)", re.IGNORECASE)
_BACKLINK_SIGNS = ("↩", "↑", "^", "⤴")
_NOTE_TAGS = frozenset(("li", "p", "div", "aside", "dd", "span"))
_MAX_NOTE_CHARS = 5000


def add_reference(builder: Builder, link: Element, target: str, flow: Flow, style: Style) -> bool:
    marker = _MARKER.match(text_of(link))
    if not marker or builder.looks[link] & L.MUTE:
        return False
    is_raised = style.marks & tree.SUPERSCRIPT or link.find(".//sup") is not None
    if not is_raised and not _NOTE_NAME.search(f"{target} {link.get('class', '')} {link.get('role', '')}"):
        return False
    note = _note_at(builder, builder.notebook.targets.get(target), link)
    if note is None:
        return False
    notebook = builder.notebook
    notebook.references.add(link)
    notebook.references.update(parent for parent in link.iterancestors("sup", "span") if len(parent) <= 2)
    builder.looks.pop(note, None)
    flow.atom(Run(notebook.label_for(note, marker[1].replace(" ", "")), kind="note"))
    return True


def _note_at(builder: Builder, target: Element | None, link: Element) -> Element | None:
    if target is None:
        return None
    note = target
    if len(text_of(target)) < 6 and target.tag != "li":
        # The anchor is only the note's number: the note is the nearest block around it.
        blocks = (e for e in target.iterancestors() if builder.layout.looks.get(e, 0) & L.BLOCK or e.tag == "li")
        note = next(blocks, target)
    if note in builder.notebook.labels:
        return note
    is_later = builder.source_of(note).node > builder.source_of(link).node
    fits = note.tag in _NOTE_TAGS and 0 < len(text_of(note)) <= _MAX_NOTE_CHARS
    return note if is_later and fits else None


def is_backlink(builder: Builder, link: Element, target: str) -> bool:
    notebook = builder.notebook
    if _BACKLINK_NAME.search(f"{link.get('class', '')} {link.get('role', '')}"):
        return True
    if not notebook.in_note:
        return False
    return notebook.targets.get(target) in notebook.references or text_of(link).startswith(_BACKLINK_SIGNS)


def write_notes(builder: Builder) -> list[Node]:
    """The cited notes, whether or not the strategy kept the part of the page where they stand."""
    notebook = builder.notebook
    notebook.in_note = True
    notes: list[Node] = []
    visible = builder.layout.looks
    while pending := list(notebook.labels.items())[len(notes) :]:
        for element, label in pending:
            builder.looks.update((e, visible[e]) for e in element.iter() if e in visible and e not in notebook.labels)
            children = builder.blocks_in(element, Style(depth=1))
            _drop_own_number(children, label)
            notes.append(Footnote(label, children, builder.source_of(element)))
    return notes


def _drop_own_number(children: list[Node], label: str) -> None:
    if not children or not isinstance(first := children[0], Paragraph) or first.runs[0].kind != "text":
        return
    run = first.runs[0]
    number = re.escape(label)
    run.text = re.sub(rf"\A(?:\[(?:{number})?\]|{number}[.):](?!\d)|{number}\Z|[.:](?=\s))\s*", "", run.text)
    while first.runs and first.runs[0].kind == "text" and not first.runs[0].text.strip():
        del first.runs[0]
    if not first.runs:
        del children[0]
    elif first.runs[0].kind == "text":
        first.runs[0].text = first.runs[0].text.lstrip()
