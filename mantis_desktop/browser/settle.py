"""Deciding when a page has finished putting its text on the screen."""

import contextlib
import json
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mantis_desktop.browser.bridge import DocumentReplaced, call_source
from mantis_desktop.browser.live_page import LivePage
from mantis_desktop.browser.request_filter import Request
from mantis_desktop.browser.tasks import sleep

ENOUGH_CHARACTERS = 500
"""Text outside links and furniture. A page with less is thin, and is given every chance to grow."""
ENOUGH_LINK_CHARACTERS = 1500
"""The same for a page whose content is its links."""
AMPLE_CHARACTERS = 3000
"""More than a page's frame is likely to hold: past this, an empty or busy box is a widget."""
LEAST_LATE_CHARACTERS = 20
LEAST_FRAME_AREA = 200 * 100

POLL_SECONDS = 0.1
FIRST_POLL_SECONDS = 0.015
FIRST_MOMENTS_SECONDS = 0.5
QUIET_SECONDS = 0.15
"""How long a page with scripts must stay as it is."""
IDLE_QUIET_SECONDS = 0.03
"""The same, for a full page with nothing at all under way."""
STREAMING_QUIET_SECONDS = 1.5
"""The same, once its text has been seen to come in pieces."""
PIECES_OF_A_STREAM = 2
UNWATCHED_QUIET_SECONDS = 0.5
"""The same, for a thin page whose timers we can't see."""
PLACEHOLDER_QUIET_SECONDS = 3.0
"""The same, for a page that shows a spinner or nothing, though we can see nothing under way."""
LATE_TEXT_SECONDS = 20.0
"""How long after loading a thin page's timers are waited for."""
EXTRA_TEXT_SECONDS = 1.5
"""How long a request or a timer can hold a page that already has enough."""
BUSY_TEXT_SECONDS = 6.0
"""The same, while that page shows a spinner."""
SHORT_PAGE_SECONDS = 4.0
"""How long a request can hold a page whose text may be only an introduction."""


@dataclass(frozen=True, slots=True)
class Reading:
    """One look at a page and its larger frames."""

    text: int
    content: int
    links: int
    busy: bool
    busy_at_top: bool
    empty_mount: bool
    """The box that is meant for the content has nothing in it, or little but a spinner."""
    parsed: bool
    loaded: bool
    received: bool
    scripted: bool
    idle: bool
    """Known to have no timer and no animation loop."""
    status: int
    timers: Sequence[tuple[float, bool]] | None
    """Seconds until each fires, and whether it is polling. None where timers are not watched."""
    refresh: float | None
    requests: Sequence[Request]

    @property
    def is_thin(self) -> bool:
        return self.content < ENOUGH_CHARACTERS and (self.busy or self.links < ENOUGH_LINK_CHARACTERS)

    @property
    def is_placeholder(self) -> bool:
        """The page shows that its content is still to come."""
        is_bare = not self.content and self.links < ENOUGH_CHARACTERS
        is_unmounted = self.empty_mount and self.content < AMPLE_CHARACTERS
        return self.scripted and (is_unmounted or is_bare or (self.is_thin and self.busy))

    @property
    def may_be_unfinished(self) -> bool:
        """Whatever is under way may be bringing the page's content, and is waited for."""
        shows_a_wait = self.scripted and self.busy_at_top and self.content < AMPLE_CHARACTERS
        return self.is_thin or self.is_placeholder or shows_a_wait


async def read_page(page: LivePage) -> Reading:
    main: dict[str, Any] = json.loads(await page.bridge.call("probe"))
    others = [json.loads(text) for text in await page.bridge.in_subframes(call_source("probe"), 1.0) if text]
    page.requests.finish(url for frame in (main, *others) for url in frame["finished"])
    frames = [main, *(frame for frame in others if frame["area"] >= LEAST_FRAME_AREA)]
    timers = [(timer["inSeconds"], timer["polls"]) for frame in frames for timer in frame["timers"] or ()]
    return Reading(
        text=sum(frame["text"] for frame in frames),
        content=sum(frame["content"] for frame in frames),
        links=sum(frame["links"] for frame in frames),
        busy=any(frame["busy"] for frame in frames),
        busy_at_top=main["busyTop"],
        empty_mount=main["emptyMount"] or (main["busyMain"] and main["inMain"] < ENOUGH_CHARACTERS),
        parsed=main["parsed"],
        loaded=main["loaded"],
        received=main["received"],
        scripted=any(frame["scripted"] for frame in frames),
        idle=all(frame["idle"] for frame in frames if frame["scripted"]),
        status=main["status"],
        timers=None if main["timers"] is None else timers,
        refresh=main["refresh"],
        requests=tuple(page.requests.under_way),
    )


async def late_text(page: LivePage, captured: Reading) -> bool:
    """Whether a page that may have been captured unfinished goes on to get more text."""
    end = time.monotonic() + LATE_TEXT_SECONDS
    with contextlib.suppress(DocumentReplaced):
        while captured.scripted and captured.may_be_unfinished and time.monotonic() < end:
            await sleep(UNWATCHED_QUIET_SECONDS)
            if (await read_page(page)).content >= captured.content + LEAST_LATE_CHARACTERS:
                return True
    return False


class Settler:
    """Watches one document, and remembers how its text has grown."""

    def __init__(self, page: LivePage) -> None:
        self._page = page
        self._most_text = -1
        self._pieces = 0
        self._parsed_at = self._loaded_at = math.inf
        self._grew_at = self._active_at = time.monotonic()

    async def wait(self, deadline: float) -> tuple[Reading, bool]:
        """Return the last reading, and whether the page settled before the deadline."""
        start = time.monotonic()
        while True:
            began = time.monotonic()
            reading = await read_page(self._page)
            now = time.monotonic()
            self._note(reading, now)
            if self._page.destination is None and self._is_settled(reading, now):
                return reading, True
            if now >= deadline:
                return reading, False
            # Looking at a large page is slow, and must leave the page time to work.
            pause = POLL_SECONDS if now - start > FIRST_MOMENTS_SECONDS else FIRST_POLL_SECONDS
            await sleep(min(max(pause, (now - began) / 2), deadline - now))

    def disturb(self) -> None:
        """Scrolling may have set something off."""
        self._active_at = time.monotonic()
        self._pieces = 0

    def _note(self, reading: Reading, now: float) -> None:
        # Against the most so far, so that a clock or a carousel isn't growth.
        if reading.text > self._most_text:
            self._pieces += self._parsed_at < now
            self._most_text, self._grew_at, self._active_at = reading.text, now, now
        if reading.parsed:
            self._parsed_at = min(self._parsed_at, now)
        if reading.loaded:
            self._loaded_at = min(self._loaded_at, now)

    def _is_settled(self, reading: Reading, now: float) -> bool:
        if not reading.parsed or self._is_expecting(reading, now):
            self._active_at = now
            return False
        if not reading.scripted:
            return True
        if self._pieces >= PIECES_OF_A_STREAM and now - self._grew_at < STREAMING_QUIET_SECONDS:
            return False
        is_done = reading.idle and reading.loaded and not reading.is_thin and not reading.requests
        quiet = IDLE_QUIET_SECONDS if is_done else QUIET_SECONDS
        if reading.is_placeholder:
            quiet = PLACEHOLDER_QUIET_SECONDS
        elif reading.is_thin and reading.timers is None:
            quiet = UNWATCHED_QUIET_SECONDS
        return now - self._active_at >= quiet

    def _is_over(self, request: Request) -> bool:
        """The page reports no end for the later hops of a redirect, but its load event proves one."""
        return request.holds_load and request.started < self._loaded_at < math.inf

    def _is_expecting(self, reading: Reading, now: float) -> bool:
        """Whether something is under way that may bring text."""
        requests = [request for request in reading.requests if not request.polls and not self._is_over(request)]
        timers = [seconds for seconds, polls in reading.timers or () if not polls]
        age = now - self._parsed_at
        if reading.is_placeholder and reading.is_thin:
            # Polling counts here: it may be for the content. So may timers that we can't see.
            is_waiting = reading.timers is None or any(seconds < LATE_TEXT_SECONDS for seconds, _ in reading.timers)
            return bool(reading.requests) or (is_waiting and age < LATE_TEXT_SECONDS)
        if reading.may_be_unfinished:
            if reading.refresh is not None and age < reading.refresh + 1 < LATE_TEXT_SECONDS:
                return True
            # A socket never ends, and where timers are unwatched neither does a redirected request: see `late_text`.
            requests = [
                request
                for request in requests
                if now - request.started < BUSY_TEXT_SECONDS or not (request.is_socket or reading.timers is None)
            ]
            return bool(requests) or any(age + seconds < LATE_TEXT_SECONDS for seconds in timers)
        patience = BUSY_TEXT_SECONDS if reading.busy and reading.scripted else EXTRA_TEXT_SECONDS
        left = max(self._grew_at, self._parsed_at) + patience - now
        if reading.scripted and reading.content + reading.links < AMPLE_CHARACTERS / 2:
            patience = max(patience, SHORT_PAGE_SECONDS)
        is_recent = any(now - request.started < patience for request in requests)
        return (is_recent and left > -patience) or any(seconds < left for seconds in timers)
