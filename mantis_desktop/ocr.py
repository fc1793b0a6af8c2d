"""Reads screenshots with Tesseract, where it is installed."""

from __future__ import annotations

import html
import itertools
import os
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import lxml.html

import mantis_core as mantis
from mantis_core.errors import MantisError
from mantis_desktop.files import is_image

TIMEOUT_SECONDS = 120
# A line this much taller than the body text is a heading of that level.
HEADING_SCALES = ((1.7, 1), (1.25, 2))
MAX_HEADING_WORDS = 20
HOW_TO_INSTALL = (
    "Reading a screenshot needs Tesseract. Install it with `sudo apt install tesseract-ocr` on Debian or Ubuntu, "
    "`brew install tesseract` on macOS, or `winget install tesseract-ocr.tesseract` on Windows."
)
# Tesseract reads a bullet as any of these.
_BULLET = re.compile(r"[•·●▪◦«»*+¢°©e-] (?=\S)")


class OcrError(MantisError):
    """Tesseract is missing, or could not read the picture."""


@dataclass(frozen=True, slots=True)
class _Line:
    paragraph: str
    text: str
    size: float
    confidences: tuple[float, ...]


def read_screenshot(images: bytes | list[bytes], url: str | None = None, title: str | None = None) -> mantis.Article:
    return mantis.from_image(images, tesseract_vision, url=url, title=title)


def tesseract_vision(images: Sequence[bytes], _context: object) -> dict[str, Any]:
    """A vision function for `from_image`. `MANTIS_OCR_LANGUAGES` picks Tesseract's languages, such as `deu+eng`."""
    pages = [list(_lines(_recognise(image))) for image in images]
    confidences = [confidence for lines in pages for line in lines for confidence in line.confidences]
    return {
        "html": "".join(block for lines in pages if lines for block in _blocks(lines)),
        "confidence": statistics.fmean(confidences) / 100 if confidences else 0.0,
    }


def _recognise(image: bytes) -> bytes:
    # Tesseract takes anything else for a list of files and addresses to open.
    if not is_image(image):
        raise OcrError("This is not a PNG, JPEG, WebP, GIF, TIFF or BMP picture.")
    program = shutil.which("tesseract")
    if program is None:
        raise OcrError(HOW_TO_INSTALL)
    command = [program, "stdin", "stdout", "-l", os.environ.get("MANTIS_OCR_LANGUAGES", "eng"), "hocr"]
    # Tesseract's threads spin while they wait, which makes it many times slower on a busy machine.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        done = subprocess.run(command, input=image, capture_output=True, timeout=TIMEOUT_SECONDS, env=environment)
    except subprocess.TimeoutExpired as error:
        raise OcrError(f"Tesseract did not finish within {TIMEOUT_SECONDS} seconds.") from error
    if done.returncode != 0:
        raise OcrError(
            f"Tesseract could not read the picture: {' '.join(done.stderr.decode(errors='replace').split())}"
        )
    return done.stdout


def _lines(hocr: bytes) -> Iterator[_Line]:
    for paragraph in lxml.html.fromstring(hocr).find_class("ocr_par"):
        for line in paragraph:
            words = [word for word in line.find_class("ocrx_word") if word.text_content().strip()]
            if words:
                yield _Line(
                    paragraph=paragraph.get("id", ""),
                    text=" ".join(word.text_content().strip() for word in words),
                    size=_property(line, "x_size"),
                    confidences=tuple(_property(word, "x_wconf") for word in words),
                )


def _property(element: lxml.html.HtmlElement, name: str) -> float:
    found = re.search(rf"\b{name} ([\d.]+)", element.get("title", ""))
    return float(found[1]) if found else 0.0


def _blocks(lines: list[_Line]) -> Iterator[str]:
    body_size = statistics.median(line.size for line in lines for _word in line.confidences)
    for (_paragraph, level), run in itertools.groupby(lines, lambda line: (line.paragraph, _level(line, body_size))):
        texts = [html.escape(line.text) for line in run]
        if level:
            yield f"<h{level}>{' '.join(texts)}</h{level}>"
            continue
        lead = list(itertools.takewhile(lambda text: not _BULLET.match(text), texts))
        items = [_BULLET.sub("<li>", text, count=1) if _BULLET.match(text) else text for text in texts[len(lead) :]]
        yield f"<p>{' '.join(lead)}</p>"
        if items:
            yield f"<ul>{' '.join(items)}</ul>"


def _level(line: _Line, body_size: float) -> int:
    """The heading level of a line, or 0 for body text."""
    if len(line.confidences) > MAX_HEADING_WORDS:
        return 0
    return next((level for scale, level in HEADING_SCALES if line.size > scale * body_size), 0)
