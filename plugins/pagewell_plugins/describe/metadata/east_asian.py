"""Chinese, Japanese and Korean credits, which have no capitals and few spaces to go by."""

from __future__ import annotations

from pagewell_plugins.describe.metadata.text import pattern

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


def east_asian_names(line: str) -> list[str]:
    """The names credited in a line, or at the start of a story: "本报讯（记者 李伟）"."""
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
