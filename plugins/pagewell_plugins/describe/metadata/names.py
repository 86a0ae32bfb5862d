"""Turns a credit, such as "By Ana Ruiz and Li Wei | 3 May", into names."""

from __future__ import annotations

import re

from pagewell.toolkit.text import is_wide
from pagewell_plugins.describe.metadata.labels import CREDIT
from pagewell_plugins.describe.metadata.months import month_number
from pagewell_plugins.describe.metadata.text import pattern

MAX_NAME_WORDS = 8
MAX_NAME_LENGTH = 80
MAX_CREDIT_LENGTH = 400

_LEADING_CREDIT = (
    rf"(?i)\W{{0,3}}(?:{CREDIT}|(?:author|autor|autorin) "
    r"|(?:\w+ ){0,2}(?:posts|articles|stories|more|beiträge|artikel|alles|mehr) (?:by|from|von) )"
)
_TRAILER = (
    r" ?[|•·(\[→»]| [-–—/] | @|,? \S+@\S|,? \d{1,2}(?:st|nd|rd|th)?[\s.,:/]"
    r"| <| [⋅—]| 기자| ?, \w+\.(?:com|org|net)\b|,? \d{4}\b| \w+:"
    r"|,? (?:on|am|le|el|em|il|op|at|um|vom)(?: \w+,?)? \d|,? (?:on|am)$"
    r"|,? (?i:published|posted|updated|last (?:up|mod|ed|rev)\w+|reviewed|edited"
    r"|veröffentlicht|aktualisiert"
    r"|erstellt|follow|share|search|photos?|fotos?|(?:staff|senior|contributing) \w+er)\b"
)
#: After a visible name, but not within an organisation's stated one, these start a new thought.
_AFFILIATION = r" (?:on|am|in|at|für|for|from|with|mit|im) "
_BETWEEN_NAMES = r",? (?:and|und|et|y|e|en|och|og|и|&) |, "
_ROLE = (
    r"(?i)\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|founder"
    r"|ceo|cto|professor|redakteur(?:in)?|korrespondent(?:in)?|specialist|expert|analyst|engineer)\b"
    r"|^(?:ph\.?d|m\.?d|msc?|mba|mph|rdn?|cpa|cfp)\.?$"
)
_NOBODY = (
    r"(?i)admin\w*|webmaster|root|user|guest|unknown|an[oó]n[iy]m\w*|none|null|undefined|n/a"
    r"|佚名|未知|default|super user|name|by|von|posted|published|updated|home"
    r"|(?:\w+ ){0,2}aut(?:h?or|eur)(?:s|in|en)?|\w+(?:\.\w+){2,}"
    r"|(?:about|learn|view|see|more|all|read|alle|mehr|über|share|follow|facebook|twitter|youtube|instagram"
    r"|linkedin|(?:log|sign) ?(?:in|up))\b.*"
)
_NOT_IN_NAMES = r"://|www\.|^@|^\d+ |[{}<>=%$©!?]|\w@\w"
_PARTICLE = "v[ao]n|de[lnr]?|della|d[aiu]|dos|l[ae]|[ae]l|b[ie]n|zu|ter"

# Chinese, Japanese and Korean credits have no capitals and few spaces to go by.
_HAN = r"[\u4e00-\u9fff]"
_KANA_OR_HAN = r"[\u3040-\u30ff\u4e00-\u9fff々]"
#: A name of two characters is often spaced to the width of three.
_NAME = rf"(?:{_HAN}{{2,4}}|{_HAN} {_HAN})(?![\w:：])"
_NAMES = rf"(?P<names>{_NAME}(?:[ 、,，]{{1,3}}{_NAME}){{0,5}})"
_CHINESE = (
    rf"(?:(?:^|[ (（【\[|])(?:(?:本文|原文)?作者|撰文|撰稿|文) ?[:：/／|｜丨] ?(?:[记記]者 ?)?"
    rf"|(?:^|[ (（【\[])\w{{0,8}}[记記]者[:： ] ?|^\w{{2,6}}[社报報][记記]者){_NAMES}"
)
_JAPANESE = (
    r"(?:^|[ (（【])(?:(?:取材・)?文|執筆者?|著者|筆者|ライター|投稿者) ?[:：/／=＝] ?"
    rf"(?P<names>{_KANA_OR_HAN}{{1,10}}(?: {_KANA_OR_HAN}{{1,4}})?)(?![\w:：])"
)
_KOREAN = r"(?:^|[ (\[=])(?P<names>[가-힣]{2,4}) (?:\w{0,3}기자|특파원)(?!\w)"
#: Words that follow a name, or stand where one would.
_NOT_A_NAME = (
    r"报道|報導|报导|佚名|未知|不详|匿名|本站|原创|.*(?:编辑|記者|记者|通讯员|实习生|来源|摄影?)"
)
MAX_OPENING = 130


def names_in(credit: str) -> list[str]:
    """Return the names in a credit, without its dates, roles and handles."""
    credit = credit[:MAX_CREDIT_LENGTH]
    if leading := pattern(_LEADING_CREDIT).match(credit):
        credit = credit[leading.end() :]
    if trailer := pattern(_TRAILER).search(credit):
        credit = credit[: trailer.start()]
        before, _, last_word = credit.rpartition(" ")
        if any(map(str.isdigit, trailer[0])) and month_number(last_word.lower().strip(".")):
            credit = before.removesuffix(" on")
    groups = (group.strip(" ,:-–—/") for group in re.split("[;、]", credit))
    return [name for group in groups for name in _split(group) if _could_be_name(name)]


def visible_names_in(credit: str) -> list[str]:
    """Return the names in a byline, which may run on: "by Ana Ruiz in Madrid"."""
    return names_in(pattern(_AFFILIATION).split(credit, maxsplit=1)[0])


def looks_like_person(name: str) -> bool:
    """Say whether a name is surely a person's, for credits that no markup vouches for."""
    parts = name.split()
    if is_wide(name[0]):
        return len(name) <= 8
    capitalised = all(part[0].isupper() or pattern(_PARTICLE).fullmatch(part) for part in parts)
    return capitalised and len(parts) <= 4 and parts[-1][0].isupper()


def _split(group: str) -> list[str]:
    """Split a list of full names, but not "Ruiz, Ana" or "Black & Decker"."""
    pieces = re.split(f"({_BETWEEN_NAMES})", group)
    roles = (at for at in range(2, len(pieces), 2) if pattern(_ROLE).search(pieces[at]))
    if first_role := next(roles, None):
        # A role may have several words before its noun: "Ana Ruiz, Home and Garden Editor".
        is_tail = first_role > 2 and " " not in pieces[first_role - 2]
        pieces = pieces[: first_role - (3 if is_tail else 1)]
    names = pieces[::2]
    if len(names) > 2 and pieces[-2] == ", " and " " not in names[-1]:
        names.pop()  # A place or an agency: "Ana Ruiz and Li Wei, Madrid".
    return names if all(" " in name for name in names) else ["".join(pieces)]


def _could_be_name(text: str) -> bool:
    return (
        1 < len(text) <= MAX_NAME_LENGTH
        and len(text.split()) <= MAX_NAME_WORDS
        and any(map(str.isalpha, text))
        and not (text[-1].isdigit() and month_number(text.split()[0].lower()))
        and not pattern(_NOBODY).fullmatch(text)
        and not pattern(_NOT_IN_NAMES).search(text)
    )


def east_asian_names(line: str) -> list[str]:
    """Return the names credited in a line, or at the start of a story: "本报讯（记者 李伟）"."""
    line = line[:MAX_OPENING]
    if line.isascii() or max(line) < "\u3040":
        return []
    if found := pattern(_CHINESE).search(line):
        if line[found.end() :].lstrip().startswith("摄") or found[0].endswith("摄"):
            return []  # A photographer.
        names = []
        for name in pattern(_NAME).findall(found["names"]):
            if pattern(_NOT_A_NAME).fullmatch(name):
                break
            names.append(name.replace(" ", ""))
        return names
    return pattern(_JAPANESE).findall(line) or pattern(_KOREAN).findall(line)
