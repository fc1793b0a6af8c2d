"""A page saved as one file (MHTML), or a saved mail: the HTML is one encoded part among several."""

from email import message_from_string, policy
from email.message import MIMEPart

from w3lib.encoding import html_to_unicode

from mantis_core.errors import InputError
from mantis_core.readers.text import prose_as_html


def unpack(text: str) -> tuple[str, str | None]:
    """The HTML with the style sheets that were saved beside it, and the address that it came from."""
    message = message_from_string(text, policy=policy.default)
    body = message.get_body(("html", "plain"))
    if body is None:
        raise InputError("This archive or mail holds no page and no text")
    if body.get_content_subtype() == "plain":
        return prose_as_html(_text_of(body)), None
    sheets = [_text_of(part) for part in message.walk() if part.get_content_type() == "text/css"]
    location = str(body.get("Content-Location", ""))
    styles = "".join(f"<style>{sheet.replace('</', '< /')}</style>" for sheet in sheets)
    return _text_of(body) + styles, location if location.startswith(("http://", "https://")) else None


def _text_of(part: MIMEPart) -> str:
    if part.get("Content-Transfer-Encoding", "").lower() not in ("quoted-printable", "base64"):
        return str(part.get_payload())
    data = part.get_payload(decode=True)
    return html_to_unicode(str(part.get("Content-Type")), data if isinstance(data, bytes) else b"")[1]
