"""Reads calendar dates as people and templates write them. A date needs its day and its year."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from pagewell_plugins.describe.metadata.months import month_number
from pagewell_plugins.describe.metadata.text import lower, pattern

#: Earlier years, and this day, are what templates print for "no date".
FIRST_YEAR = 1800
PLACEHOLDERS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30))
LABEL_REACH = 35

#: Every form has one of these, and looking for them is far quicker.
_YEAR_OR_NUMBERS = re.compile(r"\d(?:\d{3}| ?[-/.] ?\d\d? ?[-/.])")
_COMMAS = re.compile("[،၊，፣]")
#: Thai abbreviations have a stop in them, and four Levantine months have two words.
_NAME = r"(?:[ก-๎]{1,2}\.[ก-ฮ]|(?:كانون |تشرين )?[^\s\d.,/()|:-]{2,12})"
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|ই|লা|রা|ঠা|শে)?"
_BUDDHIST_ERA = 543
_FORMS = (
    r"(?<!\d)(?P<y1>\d{4})(?:[-/]|\. ?| ?[年년] ?)(?P<m1>\d\d?)(?:[-/]|\. ?| ?[月월] ?)"
    r"(?P<d1>\d\d?)(?!\d)",
    r"(?<![\d.])(?P<a>\d\d?)(?P<by>[-/]| ?\. ?)(?P<b>\d\d?)(?P=by)(?P<y2>\d{4}|\d\d(?![.:]\d))"
    r"(?!\d)",
    rf"(?<!\d)(?P<d3>\d\d?){_ORDINAL}[.,]?[ -/]?(?:de |of )?(?P<m3>{_NAME})"
    # Arabic often gives a month by both of its names.
    r"(?: ?[/(] ?[ء-ي ]{2,13}\)?)?[.,]{0,2} ?,?[ -/]?(?:del? |[พค]\.ศ\. ?)?(?P<y3>\d{4})(?!\d)",
    # The C library's form has its time and zone between the day and the year.
    rf"(?<!\w)(?P<m4>{_NAME})\.? ?(?P<d4>\d\d?) ?{_ORDINAL} ?[,. ] ?"
    r"(?:\d\d:\d\d(?::\d\d)? (?:\S{3,5} (?=\d{4}))?)?(?P<y4>\d{4})(?!\d)",
    rf"(?<!\d)(?P<y5>\d{{4}})(?:\.| m\.| ?թ\.| ခုနှစ်,?)? (?P<m5>{_NAME})\.? (?P<d5>\d\d?)(?![\d:])",
    r"(?<!\d)(?P<d6>\d\d?) tháng (?P<m6>\d\d?),? (?:năm )?(?P<y6>\d{4})",
)
_ANY_FORM = "|".join(_FORMS)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{4,6}\S{0,6})?")
_TIMESTAMP = re.compile(r"(1\d{9})(?:\d{3})?")


def parse_date(value: str, language: str | None) -> date | None:
    """Return the date in a value that is meant to be one, such as a meta tag's."""
    value = value[:100].strip()
    if len(value) >= 10 and value[4] == "-" and value[7] == "-" and value[:10].isascii():
        return valid_date(value[:4], value[5:7], value[8:10])
    if stamp := _TIMESTAMP.fullmatch(value):
        moment = datetime.fromtimestamp(int(stamp[1]), UTC)
        return valid_date(moment.year, moment.month, moment.day)
    if compact := _COMPACT.fullmatch(value):
        return valid_date(*compact.groups())
    return next((found for found, *_ in find_dates(value, language)), None)


def find_dates(text: str, language: str | None) -> Iterator[tuple[date, int, int]]:
    """Yield each date in a line of text, with the offsets at which it starts and ends."""
    if not _YEAR_OR_NUMBERS.search(text):
        return
    text, position = _COMMAS.sub(",", lower(text)), 0
    while match := pattern(_ANY_FORM).search(text, position):
        found = _read(match, language)
        if found:
            yield found, match.start(), match.end()
        position = match.end() if found else match.start() + 1


def labelled_dates(line: str, language: str | None) -> Iterator[tuple[date, str]]:
    """Yield each date in a line, with the words before it, in lower case."""
    previous = 0
    for found, start, _ in find_dates(line, language):
        yield found, lower(line)[max(previous, start - LABEL_REACH) : start]
        previous = start


def valid_date(year: str | int, month: str | int, day: str | int) -> date | None:
    try:
        found = date(int(year), int(month), int(day))
    except ValueError:
        return None
    tomorrow = date.today() + timedelta(days=1)
    is_real = found.year >= FIRST_YEAR and found <= tomorrow and found not in PLACEHOLDERS
    return found if is_real else None


def _read(match: re.Match[str], language: str | None) -> date | None:
    if match["y2"]:
        return _read_numeric(match, language)
    form = next(number for number in "13456" if match[f"y{number}"])
    month, year = match[f"m{form}"], int(match[f"y{form}"])
    number = month if month.isdigit() else month_number(month, language)
    if year > 2400 and ("ก" <= month[0] <= "๙" or (language or "").startswith("th")):
        year -= _BUDDHIST_ERA
    return valid_date(year, number, match[f"d{form}"])


def _read_numeric(match: re.Match[str], language: str | None) -> date | None:
    first, second, year = int(match["a"]), int(match["b"]), int(match["y2"])
    if len(match["y2"]) == 2:
        is_english = (language or "en").partition("-")[0] == "en"
        if "." in match["by"] and len(match["a"] + match["b"]) < 4 and is_english:
            return None  # More likely a version, such as 3.11.12.
        year += 2000
    if first > 12 or first == second:
        return valid_date(year, second, first)
    if second > 12 or language == "en-US":
        return valid_date(year, first, second)
    if "." not in match["by"] and language in (None, "en"):
        return None  # Either order is as likely.
    return valid_date(year, second, first)
