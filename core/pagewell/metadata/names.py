"""Turns a credit, such as "By Ana Ruiz and Li Wei | 3 May", into names."""

from __future__ import annotations

import re

MAX_NAME_WORDS = 6
MAX_NAME_LENGTH = 70

#: What introduces an author's name, in many languages.
CREDIT = (
    r"(?:(?:written|posted|published|story|words|text|article|reporting|authored|submitted"
    r"|geschrieben|verfasst|veröffentlicht|gepostet|erstellt|ein (?:beitrag|artikel|kommentar)"
    r"|écrit|publié|rédigé|posté|escrito|publicado|scritto|geschreven|skrevet|skriven) )?"
    r"(?:by|von|par|por|door|av|af|di|oleh|przez)(?: ?: ?| )"
    r"|(?:authors?|autor(?:in|en|a|e)?|autor\W?in|auteure?|autrice|text|tekst|texte|yazar|автор"
    r"|作者|撰文|记者|記者|著者|文|글) ?[:：/／] ?"
)
_LEADING_CREDIT = re.compile(rf"\W{{0,3}}(?:{CREDIT}|(?:author|autor|autorin) )", re.I)
_TRAILER = re.compile(
    r" ?[|•·(\[/] | ?[|•·(\[]| [-–—] |,? (?:on|am|le|el|em|il|op|in|at|um|vom|für|for|from) "
    r"|,? (?i:published|posted|updated|last updated|reviewed|edited|veröffentlicht|aktualisiert"
    r"|follow|share|photos?|fotos?)\b|,? \d|,? \S+@\S| @"
    r"|,? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d"
)
_BETWEEN_NAMES = re.compile(r" ?[;、] ?|,? (?:and|und|et|y|e|en|och|og|и|&) |, ")
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|founder"
    r"|ceo|cto|professor|redakteur(?:in)?|korrespondent(?:in)?|specialist|expert|analyst|engineer)\b"
    r"|^(?:ph\.?d|m\.?d|[jdm]r|sr|msc?|mba|rdn?|cpa|cfp|inc|llc|ltd)\.?$",
    re.I,
)
_NOBODY = re.compile(
    r"(?:admin\w*|webmaster|root|user|guest|unknown|anonym\w*|none|null|undefined|n/a|default"
    r"|super user|name|by|von|(?:the |der |über den )?aut(?:h?or|eur)\w{0,5}|(?:about|view|see|more|all"
    r"|read|alle|mehr|über|share|follow|log ?in)\b.*)",
    re.I,
)
_NOT_IN_NAMES = re.compile(r"://|www\.|[{}<>=%$©!?]|\w@\w")
_PARTICLES = frozenset(
    "van von der den de del della di da dos du la le al el bin ben zu ter".split()
)


def names_in(credit: str) -> list[str]:
    """The names in text that is known to be a credit. Dates, roles and handles are left out."""
    if leading := _LEADING_CREDIT.match(credit):
        credit = credit[leading.end() :]
    credit = _TRAILER.split(credit, maxsplit=1)[0]
    parts = [part.strip(" ,:;-–—|/") for part in _BETWEEN_NAMES.split(credit)]
    if len(parts) == 2 and ", " in credit and " " not in parts[0] and not _ROLE.search(parts[1]):
        parts = [credit.strip(" ,")]  # Surname first.
    names = []
    for part in parts:
        if names and _ROLE.search(part):
            break
        if _could_be_name(part):
            names.append(part)
    return names


def looks_like_person(name: str) -> bool:
    """A stricter test, for text that nothing but its wording marks as a credit."""
    parts = name.split()
    if name[0] >= "\u2e80":
        return len(name) <= 8
    capitalised = all(part[0].isupper() or part in _PARTICLES for part in parts)
    return capitalised and len(parts) <= 4 and parts[-1][0].isupper()


def _could_be_name(text: str) -> bool:
    return (
        1 < len(text) <= MAX_NAME_LENGTH
        and len(text.split()) <= MAX_NAME_WORDS
        and any(map(str.isalpha, text))
        and not text.startswith("@")
        and not _NOBODY.fullmatch(text)
        and not _NOT_IN_NAMES.search(text)
    )
