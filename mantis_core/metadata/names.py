"""The names in a credit such as "By Harbour Desk and Night Desk, staff writers | 3 May 2024"."""

import re

from mantis_core.metadata.dates import without_dates

MAX_CREDIT_CHARS = 400
MAX_NAME_CHARS = 60
MAX_NAME_WORDS = 5

LEAD_IN = re.compile(
    r"(?:^|(?<=[\d|·•,–—-] ))(?:By(?=[A-Z][a-z])|(?i:"
    r"(?:(?:written|posted|published|words|story|text|geschrieben|verfasst|veröffentlicht|publiziert|erstellt"
    r"|(?:ein )?(?:beitrag|artikel|kommentar|gastbeitrag|pressemitteilung)"
    r"|écrit|publié|escrito) )?(?:by|von|par|por)\b:?"
    r"|(?:authors?|autor(?:in|en)?|auteur|text|redaktion|作者)\s?[:：]))\s*"
)
_END_OF_NAMES = re.compile(
    r"[|·•(»→]|\s[-–—/]\s|\s(?:on|am|le|in|at|from|vom)\b|\b(?:[Ll]ast )?(?:[Uu]pdated|[Pp]ublished|[Pp]osted)\b|\s\d"
)
_BETWEEN_NAMES = re.compile(r"[,;]\s*(?:and )?|\s(?:[Aa]nd|und|et|y|&)\s")
_NOT_A_NAME = re.compile(
    r"[:?!<>{}=@]|www\.|\.(?:com|org|net|de)\b|^[\W\d]|\b(?:admin\w*|authors?|autor(?:in|en)?|auteur|webmaster"
    r"|publisher|unknown|an[oó]n[iy]m\w*|about|über|posts?|share|follow|more|profile|comments?|category|null|none"
    r"|undefined|default|user|editor|reporter|correspondent|writer|contributors?|redakteur\w*|director|manager"
    r"|(?:co-)?founder|ceo|veröffentlicht|publiziert|mehr|bio|top|gmbh|inc|llc|ltd|on|by|von$)\b",
    re.I,
)
_PARTICLES = frozenset({"von", "van", "de", "der", "den", "del", "della", "di", "da", "du", "la", "le", "al", "zu"})
_WEEKDAY = re.compile(r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]{0,3}day)?,? \|")


def read_names(credit: str) -> list[str]:
    """The names that the credit starts with; the first thing that is no name ends them."""
    text = _WEEKDAY.sub("|", without_dates(credit[:MAX_CREDIT_CHARS], "|"))
    if lead_in := LEAD_IN.search(text):
        text = text[lead_in.end() :]
    names: list[str] = []
    for part in _BETWEEN_NAMES.split(_END_OF_NAMES.split(text.lstrip("| "), maxsplit=1)[0]):
        name = part.strip(" -–—").removeprefix("@")
        # One word after a full name is a degree or a place.
        if not _is_name(name) or (names and " " in names[0] and " " not in name):
            break
        names.append(name)
    return names


def _is_name(text: str) -> bool:
    words = text.split()
    if not 0 < len(words) <= MAX_NAME_WORDS or not 1 < len(text) <= MAX_NAME_CHARS or _NOT_A_NAME.search(text):
        return False
    lower = [word for word in words if word[0].islower() and word not in _PARTICLES]
    return not lower or (len(words) <= 2 and len(lower) == len(words))
