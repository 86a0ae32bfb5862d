"""Pages that load more of themselves, and what is read from them."""

import re

from tests.support.browsers import CONTENT

_ENTRY = "Entry ${n} of the log says that the tide came in, and that the masons went home for tea."
_HELPERS = f"""
const text = (n) => `{_ENTRY}`;
const entry = (n) => `<p>${{text(n)}}</p>`;
const range = (from, count) => Array.from({{length: count}}, (_, n) => from + n);
let shown = 0;
const add = (count = 3, box = list) =>
  box.insertAdjacentHTML("beforeend", range((shown += count) - count, count).map(entry).join(""));
const nearEnd = () => scrollY + innerHeight > document.documentElement.scrollHeight - 100;
const inView = (box, act) =>
  new IntersectionObserver((seen) => seen[0].isIntersecting && act()).observe(box);
"""
#: Three entries are taller than the browser's window.
TALL = "#list p { height: 900px }"


def feed(script, body='<div id="list"></div><div id="end"></div>', css=TALL):
    """An article whose script can `add()` numbered entries to it."""
    return (
        f"<!DOCTYPE html><title>The harbour wall</title><style>{css}</style>"
        f"<main><article>{CONTENT}{body}</article></main><script>{_HELPERS}{script}</script>"
    )


def entries(result):
    return [int(number) for number in re.findall(r"Entry (\d+) of", result["content"])]


def assert_whole(result, count):
    assert entries(result) == list(range(count)), entries(result)
    assert result["quality"] == "high", result["metadata"]["reason"]


def assert_cut_short(result, reason):
    assert (result["strategy"], result["quality"]) == ("cdp", "low")
    assert reason in result["metadata"]["reason"], result["metadata"]["reason"]
    assert entries(result) == list(range(len(entries(result))))
