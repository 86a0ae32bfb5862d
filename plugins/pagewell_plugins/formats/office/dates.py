"""Shows a workbook's dates in their cells' own formats. The library would write all as ISO 8601."""

import re
from datetime import datetime, timedelta

from pagewell_plugins.formats.office.source import DATE, END

#: Formats 14 and 22 follow the reader's own settings, so they stay ISO 8601.
BUILT_IN = {
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_ENGLISH = re.compile(r"\[\$-(?:0*[0-9a-f]{1,2}09|en-\w+)\]")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
#: Excel counts a 29 February 1900, which is its day 60.
_FALSE_LEAP_DAY = 60


def marking_format(code: str, known: list[str]) -> str | None:
    """Return a format that shows a date's serial number in a mark, or None to leave it alone."""
    tokens = [token.lower() for token in _tokens(code)]
    brackets = [token for token in tokens if token[0] == "["]
    is_foreign = any(token[:2] == "[$" and not _ENGLISH.fullmatch(token) for token in brackets)
    has_names = any(token.startswith(("mmm", "ddd", "am/pm")) for token in tokens)
    # Elapsed times, fractions of seconds, eras and other calendars are left to the library.
    is_special = any(token in "0#?egba" or token[:2] in ("[h", "[m", "[s") for token in tokens)
    is_special |= any(token.startswith("[$-f") or len(token) > 9 for token in brackets)
    if is_special or (is_foreign and has_names) or not any(t[0] in "ymdhs" for t in tokens):
        return None
    known.append(code)
    return f'"{DATE}{len(known) - 1} "0.00000000"{END}"'


def show_date(serial: str, code: str, counts_from_1904: bool) -> str:
    try:
        days = float(serial)
        epoch = (1904, 1, 1) if counts_from_1904 else (1899, 12, 30 + (days < _FALSE_LEAP_DAY))
        moment = datetime(*epoch) + timedelta(seconds=round(days * 86_400))
    except (OverflowError, ValueError):
        return serial.rstrip("0").rstrip(".")
    tokens = _tokens(code)
    lower = [token.lower() for token in tokens]
    hour = (moment.hour % 12 or 12) if "am/pm" in lower else moment.hour
    month, day = _MONTHS.split()[moment.month - 1], _DAYS.split()[moment.weekday()]
    fields = {"d": moment.day, "m": moment.month, "h": hour, "n": moment.minute, "s": moment.second}
    shown = {name * n: f"{value:0{n}}" for name, value in fields.items() for n in (1, 2)}
    shown |= {"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day}
    shown |= dict.fromkeys(("y", "yy"), f"{moment.year % 100:02}")
    shown |= dict.fromkeys(("yyy", "yyyy"), str(moment.year))
    shown["am/pm"] = "AM" if moment.hour < 12 else "PM"
    # Beside hours or seconds, "m" stands for minutes.
    places = [at for at, token in enumerate(lower) if token[0] in "ymdhs"]
    letters = f" {''.join(lower[at][0] for at in places)} "
    for before, at, after in zip(letters, places, letters[2:], strict=False):
        if lower[at] in ("m", "mm") and (before == "h" or after == "s"):
            lower[at] = lower[at].replace("m", "n")
    written = (
        shown.get(lower[at], "") if at in places or lower[at] == "am/pm" else _literal(token)
        for at, token in enumerate(tokens)
    )
    return "".join(written).strip()


def _tokens(code: str) -> list[str]:
    """Return the tokens of a format's first section, which is the one for dates."""
    tokens: list[str] = _TOKEN.findall(code[:255])
    return tokens[: tokens.index(";")] if ";" in tokens else tokens


def _literal(token: str) -> str:
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)
