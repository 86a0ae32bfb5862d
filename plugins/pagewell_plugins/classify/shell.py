"""Recognises a page whose content only a browser gets: a shell, a framed page or a lazy one."""

from __future__ import annotations

import re
from typing import ClassVar

import attrs

from pagewell import Extraction, Page, Remedy, Verdict, hookimpl
from pagewell.toolkit.text import weighted_length
from pagewell.toolkit.words import QUOTATION

#: Longer text is content, whatever it says. This keeps the check free on normal pages.
MAX_SHELL_LENGTH = 1500
MAX_NOTICE_LENGTH = 400
#: Shorter lines are labels: menu items, buttons, a copyright.
MIN_PROSE_LINE = 50
#: This much text in short lines is content too, such as a price list or a poem.
MAX_LABELS = 250
MAX_LABELS_BESIDE_DEMAND = 500
#: With less text than this, the markup is searched for signs of a shell.
MIN_TEXT = 100

MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #q-app, #react-root, #react-app, "
    "#app-root, #application, #main-app, app-root, [ng-view], [ui-view], [data-reactroot]"
)
#: With less text than this, a large frame of the page's own is taken for its content.
MAX_BESIDE_FRAME = 500
#: In a frame's attributes: a size under 200 by 100 pixels, or a name that is not a text's.
NOT_READ = (
    r"\b(?:width\W+1?\d?\d|height\W+\d?\d)(?:px|[ ;])|display: ?none|visibility: ?hidden|\baside"
    r"|\b(?:ads?|advert\w*|banner|chat|comments?|form|login|maps?|pdf|player|video|widget)\b"
)
SENTINEL = r"^(?!.*(?:sticky|focus)).*(?:sentinel|infinite|load.?more|revealed|\bintersect\b)"
WATCHES_SCROLLING = r"IntersectionObserver|onscroll|[\"']scroll[\"']"
ADDS_CONTENT = r"\bfetch\(|XMLHttpRequest|insertAdjacentHTML|innerHTML|\.append"
#: A longer script is a library or a bundle, which does all of that somewhere.
MAX_LOADER_LENGTH = 2000
FURNITURE = "nav, header, footer, aside, [role=dialog]"
UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]{1,80}\}\}")
REMEDY = Remedy("a browser renders it", "browser")

#: A demand for scripts, cookies or a newer browser. Patterns are in lower case.
_DEMANDS = (
    r"(?:enable|activate|allow|turn on|switch on|requires?|needs?) (?:javascript|js\b|scripts)",
    r"javascript (?:is |must be |needs to be |has been |seems to be |appears to be )?"
    r"(?:currently )?(?:required|needed|disabled|enabled|turned off|not (?:enabled|available))",
    r"(?:work|run|function|load)s?(?: \w+)? without javascript",
    r"(?:does not|doesn't) support javascript",
    r"requires a (?:modern|newer|more recent) (?:web )?browser",
    r"browser is (?:not |no longer |un)supported",
    r"enable cookies",
    r"we're sorry,? but",
    r"(?<![<\w])noscript\b(?! (?:element|tag|is|extension))",
    # German, Dutch and the Nordic languages
    r"(?:aktivier\w+|aktiver\w*|activeer|schakel|benötigt|erfordert|kräver|krever|kræver|vereist)"
    r"(?: \w+){0,2} javascript",
    r"javascript(?: \w+){0,5} (?:(?:de)?aktivier|erforderlich|benötigt|ingeschakeld|inschakelen"
    r"|uitgeschakeld|käyttöön)",
    # French, Spanish, Portuguese, Italian
    r"(?:activ(?:er|ez|ar|a|e)|habilit(?:ar|a|e)|ativ(?:ar|e)|(?:abilit|attiv)(?:are|a)"
    r"|nécessite|requiere|requer|richiede) (?:le |el |o |il )?javascript",
    r"javascript(?: \w+){0,3} (?:(?:dés|des|dis)?(?:activ|ativ|attiv|h?abilit)(?:é|ado|ato)"
    r"|requis\b)",
    # Polish, Czech, Turkish, Russian, Ukrainian, Indonesian, Vietnamese, Arabic
    r"(?:włącz\w*|wymaga|povolte|zapněte|включит[еь]|требуется|увімкн\w+|aktifkan|bật|تفعيل|تمكين)"
    r"(?: \w+){0,2} (?:javascript|جافا)",
    r"javascript.{0,12}(?:etkinleştir|отключ[её]н|wyłączon)",
    # Chinese, Japanese, Korean
    r"(?:启用|开启|啟用|開啟|打开|需要) ?javascript",
    r"javascript ?(?:を有効|を ?オン|が無効|が必要|已被?禁用|를 활성화|를 사용하도록)",
    r"자바스크립트를 (?:활성화|켜)",
)

#: A placeholder. It counts only with an ellipsis after it.
_WAITING = (
    r"loading(?: \w+){0,3}",
    r"please wait",
    r"one moment",
    r"initiali[sz]ing",
    r"wird geladen|lädt|laden|bitte warten",
    r"chargement(?: en cours)?|veuillez patienter",
    r"cargando|carregando|caricamento(?: in corso)?",
    r"laddar|laster|indlæser|ladataan|ładowanie|načítání|yükleniyor|memuat|đang tải",
    r"загрузка|завантаження|(?:جار|جاري|جارٍ) التحميل",
    r"加载中|正在加载|載入中|読み込み中|로딩 ?중|불러오는 중",
)
# Left as strings, so that they are compiled only once a page is short enough to suspect.
DEMAND = "|".join(_DEMANDS)
PLACEHOLDER = rf"(?<![a-z])(?:{'|'.join(_WAITING)}) ?(?:\.\.\.|…)|^(?:loading|please wait)$"


@attrs.frozen(kw_only=True)
class Shell:
    """Flags JavaScript applications that arrive without their content."""

    priority: ClassVar[int] = 620

    #: Characters of prose, notices aside, that show a page to have real content.
    min_content: int = attrs.field(default=150, validator=attrs.validators.ge(0))
    #: More phrases that mark a shell, in any case.
    phrases: list[str] = attrs.field(factory=list, hash=False)

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if not (page.is_html or page.media_type.endswith("markdown")):
            return None
        if self._has_content(extraction.text) and not _is_only_title(extraction, page):
            return _left_to_browser(extraction, page)
        sign = notice = self._notice_in(extraction.text)
        if not sign and page.is_html and not extraction.exact:
            sign = self._sign_in_markup(page, extraction)
        if not sign:
            return _left_to_browser(extraction, page)
        if page.is_html and self._has_content(_text_outside_menus(page)):
            # The extractor missed what the page holds, so the next one may do better.
            reason = f"only a JavaScript placeholder was found ({notice})"
            return Verdict("low", reason, remedies=[REMEDY]) if notice else None
        reason = f"the page is a JavaScript shell ({sign})"
        return Verdict("low", reason, page_at_fault=True, remedies=[REMEDY])

    def _has_content(self, text: str) -> bool:
        if len(text) > MAX_SHELL_LENGTH:
            return True
        lines = _lines(text)
        rest = [line for line in lines if not self._notice(line)]
        # A placeholder is weaker evidence than a demand: complete pages have them in widgets.
        has_demand = len(rest) < len(lines) and re.search(DEMAND, text.lower())
        most_labels = MAX_LABELS_BESIDE_DEMAND if has_demand else MAX_LABELS
        return _prose(rest) >= self.min_content or sum(map(weighted_length, rest)) > most_labels

    def _notice_in(self, text: str) -> str | None:
        phrase = next(filter(None, map(self._notice, _lines(text))), None)
        return f'it says "{phrase}"' if phrase else None

    def _notice(self, line: str) -> str | None:
        """Return the phrase that makes this line a notice, unless it is in quotation marks."""
        if len(line) > MAX_NOTICE_LENGTH:
            return None
        said = QUOTATION.sub(" ", line.lower().replace("’", "'"))
        if found := re.search(DEMAND, said) or re.search(PLACEHOLDER, said):
            return found[0]
        return next((phrase for phrase in self.phrases if phrase.lower() in said), None)

    def _sign_in_markup(self, page: Page, extraction: Extraction) -> str | None:
        text = "" if _is_only_title(extraction, page) else extraction.text
        if len(UNFILLED_TEMPLATE.findall(text)) >= 2 and not page.dom.select_one("code, pre"):
            return "its templates are unfilled"
        # A short page may well carry an empty widget, so markup counts only with no prose at all.
        if _prose(_lines(text)) >= MIN_TEXT:
            return None
        for mount in page.dom.select(MOUNT_POINTS)[:10]:
            held = " ".join(mount.text.split())
            if not held or (len(held) < MIN_PROSE_LINE and self._notice(held)):
                return "the element that its scripts fill is empty"
        if weighted_length(text) >= MIN_TEXT:
            return None
        fallbacks = "\n".join(tag.text[:2000] for tag in page.source.select("noscript")[:10])
        has_only_scripts = not text and page.source.select_one("script[src]")
        return self._notice_in(fallbacks) or (
            "it has scripts and no content" if has_only_scripts else None
        )


def _left_to_browser(extraction: Extraction, page: Page) -> Verdict | None:
    """Flag a short page that has its content in a frame, or loads it as it is scrolled."""
    is_short = page.is_html and len(extraction.text) <= MAX_SHELL_LENGTH
    if not is_short or extraction.exact or page.known.get("explored"):
        return None
    if len(extraction.text) < MAX_BESIDE_FRAME and _has_own_frame(page):
        reason, most = "the page's content is mostly in a frame", MAX_BESIDE_FRAME
    elif _has_sentinel(page):
        reason, most = "the page loads more as it is scrolled", MAX_SHELL_LENGTH
    else:
        return None
    if len(_text_outside_menus(page)) > most:  # the next extractor may find that text
        return None
    return Verdict("low", reason, page_at_fault=True, remedies=[REMEDY])


def _has_own_frame(page: Page) -> bool:
    for frame in page.dom.select("iframe:not([hidden])"):
        address = frame.attr("src") or ""
        is_relative = address and not re.match(r"\s*(?:\w+:|//)", address)
        is_own = is_relative or (page.url and address.split("/")[:3] == page.url.split("/")[:3])
        names = ("src", "id", "class", "title", "style", "width", "height")
        markup = "".join(f"{name}={frame.attr(name) or 'unset'} " for name in names).lower()
        is_read = not (frame.closest(FURNITURE) or re.search(NOT_READ, markup))
        if is_read and (is_own or frame.attr("srcdoc")):
            return True
    return False


def _has_sentinel(page: Page) -> bool:
    """Say whether the page has an empty box whose name, or a script, says that it loads more."""
    boxes = page.dom.select("* + div:is([id], [class], [hx-trigger]):empty")
    named = {
        word
        for script in (page.select_source("script:not([src])") if boxes else ())
        if len(code := script.text) < MAX_LOADER_LENGTH
        and re.search(WATCHES_SCROLLING, code)
        and re.search(ADDS_CONTENT, code)
        for word in re.findall(r"[\w-]+", code)
    }
    for box in boxes:
        names = " ".join(box.attr(name) or "" for name in ("id", "class", "hx-trigger")).lower()
        if (re.search(SENTINEL, names) or box.attr("id") in named) and not box.closest(FURNITURE):
            return True
    return False


def _is_only_title(extraction: Extraction, page: Page) -> bool:
    return len(extraction.text) < MAX_SHELL_LENGTH and (
        extraction.text == (page.metadata.get("title") or "") and not page.headline
    )


def _prose(lines: list[str]) -> int:
    return sum(size for size in map(weighted_length, lines) if size >= MIN_PROSE_LINE)


def _text_outside_menus(page: Page) -> str:
    body = page.private_copy().dom.remove(f"{FURNITURE}, a")
    return "\n".join(body.stripped_strings)


def _lines(text: str) -> list[str]:
    return [" ".join(words) for line in text.splitlines() if (words := line.split())]
