"""The page's language: the one that it declares, or failing that, the one its text is in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import turbohtml

from pagewell import Page
from pagewell.toolkit.nodes import text_nodes
from pagewell.toolkit.tags import FURNITURE
from pagewell_plugins.describe.metadata.stated import Stated

#: Only lines of prose are sampled: menus, names and code would mislead the detector.
MIN_LINE_BYTES, MIN_SHARE_OF_LETTERS = 40, 0.7
MIN_SAMPLE_BYTES, MAX_SAMPLE_BYTES = 120, 1500
MAX_READ = 30_000
MIN_CONFIDENCE = 0.9

_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8}){0,3})")
_HEADER = "content-language"
_NO_LANGUAGE = ("und", "zxx", "mul")
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|\]\([^\s)\]]*\)|https?://\S+", re.DOTALL)
_NOT_LETTERS = re.compile(r"[ -@\[-`{-~\s]+")
_CJK = r"[\u3040-\u9fff\uac00-\ud7af]"  # slow to compile, and seldom needed
#: The detector answers in ISO 639-3, and BCP 47 wants the two-letter codes.
_SHORT_CODES = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy "
        "dan:da deu:de ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr "
        "hun:hu hye:hy ind:id ita:it jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv "
        "lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl nob:nb ori:or pan:pa pes:fa pol:pl "
        "por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te "
        "tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu "
    ).split()
)


def read_language(page: Page, stated: Stated | None) -> str | None:
    """Return the language as a BCP 47 tag, such as `pt-BR`."""
    declared = chain(_declared(stated) if stated else (), [page.headers.get(_HEADER, "")])
    return next(filter(None, map(_as_tag, declared)), None) or _detect(_lines_of(page))


def _declared(stated: Stated) -> Iterator[str]:
    if root := stated.source.root:
        yield root.attr("lang") or root.attr("xml:lang") or ""
    yield from stated.each_meta(_HEADER, "og:locale", "dc.language", "dcterms.language", "language")
    yield stated.work_text("inLanguage") or stated.meta("citation_language") or ""
    if body := stated.source.select_one("body"):
        yield body.attr("lang") or ""


def _as_tag(declared: str) -> str | None:
    tag = _TAG.fullmatch(declared.partition(",")[0].strip().lower().replace("_", "-"))
    if not tag or tag[1] in _NO_LANGUAGE:
        return None
    cased = {2: str.upper, 4: str.title}
    return "-".join([tag[1], *(cased.get(len(s), str)(s) for s in tag[2].split("-")[1:])])


def _lines_of(page: Page) -> Iterable[str]:
    if page.is_html:
        return _prose_nodes(page.dom)
    if page.media_type in ("text/plain", "text/markdown", "text/x-markdown"):
        return _NOT_PROSE.sub(" ", page.text[:MAX_READ]).splitlines()
    return ()


def _prose_nodes(dom: turbohtml.Element) -> Iterator[str]:
    for node in text_nodes(dom):
        is_long = 3 * len(node.data.strip()) >= MIN_LINE_BYTES
        if is_long and not node.closest(f"pre, code, {FURNITURE}"):
            yield node.data[:MAX_SAMPLE_BYTES]


def _detect(lines: Iterable[str]) -> str | None:
    from turbohtml.detect import detect_language

    sample, size = [], 0
    for line in lines:
        line = " ".join(line[:MAX_SAMPLE_BYTES].split())
        weight = len(line.encode(errors="replace"))
        letters = len(_NOT_LETTERS.sub("", line))
        if weight >= MIN_LINE_BYTES and letters >= MIN_SHARE_OF_LETTERS * len(line):
            sample.append(line)
            if (size := size + weight) >= MAX_SAMPLE_BYTES:
                break
    if size < MIN_SAMPLE_BYTES:
        return None
    text = " ".join(sample)
    # The detector goes by the commonest script, though one such character says as much as a word.
    if 4 * len(cjk := re.findall(_CJK, text)) > len(text):
        text = "".join(cjk)
    found = detect_language(text)
    return _SHORT_CODES.get(found.language or "") if found.confidence >= MIN_CONFIDENCE else None
