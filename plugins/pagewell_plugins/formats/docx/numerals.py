"""Writes a number in one of Word's number formats."""

_ROMAN = dict(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)
#: After its last letter, an alphabet goes on with doubled letters.
_ALPHABETS = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
}
#: After its last member, a series goes on in digits.
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ganada": "가나다라마바사아자차카타파하",
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen "  # noqa: SIM905
    "Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty".split(),
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh "  # noqa: SIM905
    "Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth "
    "Twentieth".split(),
}
_HAN_DIGITS = ("", *"一二三四五六七八九")
_LARGEST_SPELT = 3999


def numeral(number: int, kind: str) -> str:
    """Return the number as Word writes it. A format that is unknown here gives digits."""
    if kind in ("none", "bullet"):
        return ""
    if kind == "decimalZero":
        return f"{number:02}"
    if not 0 < number <= _LARGEST_SPELT:
        return str(number)
    if kind.endswith("Roman"):
        return _roman(number).upper() if kind == "upperRoman" else _roman(number)
    if letters := _ALPHABETS.get(kind):
        laps, place = divmod(number - 1, len(letters))
        return letters[place] * (laps + 1)
    if number <= len(series := _SERIES.get(kind.removesuffix("Chinese"), "")):
        return series[number - 1]
    if kind == "ordinal":
        last = 0 if number % 100 in (11, 12, 13) else number % 10
        return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"
    if kind.startswith(("chineseCounting", "japaneseCounting", "taiwanese")) and number < 100:
        tens, ones = divmod(number, 10)
        return f"{_HAN_DIGITS[tens] * (tens > 1)}{'十' * (tens > 0)}{_HAN_DIGITS[ones]}"
    return str(number)


def _roman(number: int) -> str:
    written = ""
    for letters, worth in _ROMAN.items():
        written += letters * (number // worth)
        number %= worth
    return written
