"""Why a page could not be captured."""

from typing import Literal

from mantis_core.errors import MantisError

ErrorCode = Literal[
    "invalid_url",
    "blocked_address",
    "name_not_resolved",
    "connection_failed",
    "certificate",
    "redirect_loop",
    "authentication_required",
    "download",
    "no_content",
    "timeout",
    "unresponsive",
    "crashed",
    "cancelled",
    "busy",
    "unavailable",
]


class CaptureError(MantisError):
    """A capture failed. The message is for people and `code` is for programs."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


# Chromium's numbers, from net/base/net_error_list.h.
_CERTIFICATE_ERRORS = range(-299, -199)
_NETWORK_ERRORS: dict[int, tuple[ErrorCode, str]] = {
    -7: ("timeout", "{host} took too long to answer"),
    -102: ("connection_failed", "{host} refused the connection"),
    -105: ("name_not_resolved", "The name {host} could not be found"),
    -106: ("connection_failed", "There is no network connection"),
    -107: ("connection_failed", "{host} does not speak HTTPS on that port"),
    -118: ("timeout", "{host} took too long to answer"),
    -137: ("name_not_resolved", "The name {host} could not be found"),
    -310: ("redirect_loop", "{host} redirects in a loop"),
    -311: ("blocked_address", "{host} redirects to an address that is not on the web"),
    -312: ("blocked_address", "Browsers refuse that port of {host}, since another kind of service uses it"),
    -324: ("connection_failed", "{host} closed the connection without an answer"),
    -375: ("authentication_required", "{host} asks for a user name and password"),
}


def network_error(number: int, name: str, host: str) -> CaptureError:
    """Put one of Chromium's network errors into plain words."""
    if number in _CERTIFICATE_ERRORS:
        return CaptureError("certificate", f"The security certificate of {host} can't be trusted ({name})")
    if number in _NETWORK_ERRORS:
        code, message = _NETWORK_ERRORS[number]
        return CaptureError(code, message.format(host=host))
    return CaptureError("connection_failed", f"The page could not be loaded from {host} ({name})")
