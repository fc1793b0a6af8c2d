"""Consent banners, pop-ups, chat widgets and ad slots."""

from mantis_core import look as L
from mantis_core.layout import Layout
from mantis_core.options import ExtractOptions
from mantis_core.page import Page
from mantis_core.select.removal import Removal

_MAX_BANNER_CHARS = 1500


def find_overlays(page: Page, layout: Layout, options: ExtractOptions) -> list[Removal]:
    if not options.block_popups:
        return []
    return [
        Removal(element, "A pop-up over the page", "popup")
        for box, element in enumerate(layout.elements)
        if layout.looks[element] & L.FIXED
        and "role=dialog" in layout.names[box]
        and len(layout.text_below(box)) <= _MAX_BANNER_CHARS
    ]
