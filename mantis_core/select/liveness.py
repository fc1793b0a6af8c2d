"""Signs that what was captured is not the page that a person came for."""

from mantis_core.layout import Layout
from mantis_core.page import Page

_MAX_SHELL_CHARS = 200


def liveness_warnings(page: Page, layout: Layout) -> list[str]:
    """Warning codes for a whole page, static or live."""
    is_thin = sum(map(len, layout.texts)) - sum(layout.link_chars) <= _MAX_SHELL_CHARS
    waits_for_script = any(script.get("src") for script in page.root.iter("script"))
    return ["content_not_mounted"] if is_thin and waits_for_script else []
