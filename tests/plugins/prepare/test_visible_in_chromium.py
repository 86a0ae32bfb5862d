"""Chromium is the reference for what is visible: every word that it paints must be kept."""

import json
import re

import pytest
from websockets.sync.client import connect

from pagewell import Page
from tests.support.styled_pages import styled_page

pytestmark = pytest.mark.browser

#: Lays out each page in a frame of a desktop's size. A word is painted if it is large enough to
#: read, if the browser's own hit test finds it, and if it stands out from what is behind it.
PAINTED_WORDS = """(pages) => pages.map((html) => {
  const frame = document.querySelector("iframe") ?? document.createElement("iframe");
  frame.style = "width:1440px; height:900px; border:0";
  if (!frame.isConnected) document.body.append(frame);
  const view = frame.contentWindow, page = view.document;
  page.write(html);
  page.close();
  const stylesAround = (element) =>
    element ? [view.getComputedStyle(element), ...stylesAround(element.parentElement)] : [];
  const hasInk = (element) => {
    const styles = stylesAround(element), [own] = styles, clear = "rgba(0, 0, 0, 0)";
    const boxes = styles.filter((style) => style.display !== "contents");
    if (boxes.some((style) => style.opacity < 0.1 || style.filter === "opacity(0)")) return false;
    if (own.visibility !== "visible" || parseFloat(own.fontSize) < 6) return false;
    if (own.contentVisibility === "hidden" && /block|flex|grid|list/.test(own.display))
      return false;
    if (own.textShadow !== "none" || parseFloat(own.webkitTextStrokeWidth)) return true;
    const ink = own.webkitTextFillColor;
    if (ink === clear) return boxes.some((style) => style.backgroundClip === "text");
    const behind = boxes.find((style) => style.backgroundColor !== clear)?.backgroundColor;
    return ink.startsWith("rgba") || ink !== (behind ?? "rgb(255, 255, 255)");
  };
  const isHit = (node, word) => {
    const range = page.createRange();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    view.scrollBy(0, range.getBoundingClientRect().top - 450);
    const { x, y, width, height } = range.getBoundingClientRect();
    let box = node.parentElement;
    while (view.getComputedStyle(box).display === "contents") box = box.parentElement;
    const found = page.elementsFromPoint(x + Math.min(width / 2, 12), y + height / 2);
    return width > 9 && height > 5 && (found.includes(box) || found.includes(node.parentElement));
  };
  const painted = [], texts = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); )
    for (const word of node.data.matchAll(/\\w+/g))
      if (hasInk(node.parentElement) && isHit(node, word)) painted.push(word[0]);
  return painted;
})"""


def painted_words(chromium, pages):
    with connect(chromium.debugger, proxy=None, max_size=None) as websocket:

        def ask(method, session=None, **params):
            websocket.send(
                json.dumps({"id": 1, "method": method, "params": params, **(session or {})})
            )
            return next(reply for reply in map(json.loads, websocket) if "id" in reply)["result"]

        tab = ask("Target.createTarget", url="about:blank")
        session = ask("Target.attachToTarget", flatten=True, **tab)
        script = f"({PAINTED_WORDS})({json.dumps(pages)})"
        words = ask("Runtime.evaluate", session, expression=script, returnByValue=True)
        ask("Target.closeTarget", **tab)
    return [set(each) for each in words["result"]["value"]]


def kept_words(html):
    return set(re.findall(r"Ferries|(?:word|secret)\d+x", Page(None, html).dom.text))


def test_what_chromium_paints_is_kept_and_what_is_plainly_hidden_goes(chromium):
    pages = [styled_page(seed) for seed in range(300)]
    painted, kept = painted_words(chromium, pages), list(map(kept_words, pages))

    lost = {seed: words - kept[seed] for seed, words in enumerate(painted) if words - kept[seed]}
    assert lost == {}
    assert [seed for seed, words in enumerate(kept) if "secret" in " ".join(words)] == []
    # The reference itself sees most words, and none of the secrets.
    assert sum(map(len, painted)) > 5 * len(pages)
    assert [seed for seed, words in enumerate(painted) if "secret" in " ".join(words)] == []
