"""Knows walls by how they are built, which is alike in every language.

Each test wants a sign in the markup or the address, and a page that holds little else. The sign
is looked for first, since an ordinary page has none.
"""

from __future__ import annotations

import re

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, flat_text, names_of, outermost, text_length
from pagewell.toolkit.text import weighted_length
from pagewell_plugins.classify.wall.kinds import (
    BOT_CHECK,
    CONSENT,
    ERROR_PAGE,
    GONE_NOTICE,
    LOGIN,
    PAYWALL,
    WallKind,
)
from pagewell_plugins.classify.wall.outline import PRICE, Outline, lines_of, prose_in
from pagewell_plugins.classify.wall.wording import plain, sentences

#: Characters of prose that a wall may have: a remark, a notice, or one with small print.
REMARK, NOTICE, SMALL_PRINT = 100, 500, 2000
#: A page with no more links than this leads nowhere.
MAX_DEAD_END_LINKS = 6
FEW_LINKS = 30
MAX_BOXES = 20
#: A notice that a listing is gone is among this many lines at the top of the page.
TOP_LINES = 5


def _named(*words: str, by: tuple[str, ...] = ("id", "class")) -> str:
    return f":is({', '.join(f'[{name}*={word} i]' for word in words for name in by)})"


def _address(names: str) -> re.Pattern[str]:
    """Compile a test for a subdomain, a step of the path or a parameter with such a name."""
    return re.compile(rf"^(?:{names})\.[^/]+\.|[/=?](?:{names})(?:\.\w{{2,6}})?_*(?:[/?&;#]|$)")


#: A parameter that says where the visitor was going.
WAY_BACK = re.compile(
    r"[?&;][\w.]{0,20}(?:next|return|redir|continue|dest|back|refer|service|goto|from|url)"
    r"[\w.]{0,20}=(?:/|https?:)"
)

LOGIN_ADDRESS = _address(
    r"(?:[a-z]{1,12}[-_]?)?(?<!b)(?<!cata)(?:log[-_]?[io]n|(?<!de)sign[-_]?[io]n)"
    r"(?:[-_]?(?:form|page))?|auth(?:enticate|entication|orize)?|sso|idp|sessions?/new"
)
LOGIN_WORD = re.compile(r"\b(?:log|sign)[ -]?[io]n$|^(?:log|sign)[ -]?in\b")
PASSWORD = "input[type=password i]"
#: The first or second step of a sign-in that asks for no password.
OTHER_CREDENTIALS = (
    "input:is([autocomplete~=username], [autocomplete~=one-time-code], [name=otp i]), "
    f"form{_named('login', 'signin', 'sign-in', 'sign_in', by=('id', 'class', 'action'))} "
    ":is(button, input:not([type=hidden])), "
    f":is(a, form){_named('oauth', 'saml', 'openid', by=('href', 'action'))}:not([href*=doc]), "
    "a:is([href*='/sso/'], [href$='/sso'], [href*='/auth/']):not([href*=doc])"
)
IDENTITY = f"input:is([type=email], [type=tel], {_named('user', 'mail', 'login', by=('name',))})"

CHALLENGE_ADDRESS = _address(r"\w{0,20}captcha|challenge|verify|verification|sorry|blocked")
CAPTCHA = (
    f":is(div, iframe, input, form, form img)"
    f"{_named('captcha', 'turnstile', 'geetest', 'yidun', by=('id', 'class', 'src'))}, "
    f"div{_named('slide', 'drag', 'puzzle', 'hold')}{_named('verif', 'challenge')}, "
    ".nc_wrapper, .nc-container, altcha-widget"
)
#: Left on every page of a site that scores its visitors and asks them nothing.
PASSIVE_CAPTCHA = ".grecaptcha-badge"
VERIFY_CONTROL = (
    ":is(a, button, form):not(:empty)"
    f"{_named('verify', 'verification', 'challenge', by=('id', 'class', 'action'))}"
)
#: A form with one of these is there to be filled in, and its CAPTCHA only guards it.
OTHER_FIELDS = "textarea, input:is([type=email], [type=password], [type=file], [name*=mail])"
#: Cloudflare adds a script under /cdn-cgi/ to pages that it lets through. Turnstile's script only
#: draws a widget, which may guard a form on any page.
CHALLENGE_SCRIPT = (
    f"script{_named('challenge', 'proof-of-work', by=('id', 'src'))}"
    ":not([src*='/cdn-cgi/'], [src*=turnstile]), script:is([src*='/pow.'], [src*='/pow/'])"
)
HASHING = re.compile(r"sha-?(?:1|256)|subtle\.digest|difficulty", re.IGNORECASE)
MOVING_ON = re.compile(r"location(?:\.(?:reload|replace|assign|href ?=)| ?=)|\.submit\(")

_MISSING = r"404|(?:page[-_]?)?not[-_]?found"
ERROR_ADDRESS = re.compile(
    rf"[^/]*(?:/[a-z]{{2}}(?:-[a-z]{{2}})?)?(?:/errors?)?/(?:{_MISSING})(?:\.\w+)?/?(?:\?|$)"
)
ERROR_NAME = re.compile(
    r"(?<!\S)(?:(?:error|template|page|is)[-_]*404|404[-_]?(?:page|error)|cms-no-?route(?:-index)?"
    r"|(?:error-|template-)?(?:page-?)?not[-_]?found(?:-?page)?)(?!\S)"
)
SUGGESTION = re.compile(r"\b(?:similar|alerts?|search|browse)\b", re.IGNORECASE)
NUMBERED = re.compile(r"^404\b|\b404$")
ERROR_META = "meta:is([name=prerender-status-code][content^='4'], [name=next-error])"

CONSENT_ADDRESS = _address(r"(?:collect|cookie)?[-_]?consent|cookie[-_]?wall|privacy[-_]?gate")
CONSENT_BOX = f":is(div, section, main, form, dialog){_named('consent', 'cookie', 'gdpr')}"
CONSENT_FORM = "form[action*=consent i]"

ANY_WALL = f":is(div, section){_named('wall')}"
PAYWALL_NAME = re.compile(r"(?<!no-)(?:pay|reg)[-_]?wall")
OFFER = f"button, form, a{_named('subscri', 'abo', 'login', 'checkout', 'offer', by=('href',))}"
NOT_FREE = re.compile(r'isAccessibleForFree"\s*:\s*"?[Ff]alse')


def kind_by_structure(outline: Outline, is_short: bool) -> WallKind | None:
    """Return the kind of wall, if any. Beside a long text, the page must name itself one."""
    if _is_error(outline) or _is_gone(outline):
        return ERROR_PAGE
    if _is_named_login(outline):
        return LOGIN
    if not is_short and CHALLENGE_ADDRESS.search(outline.address) and _is_challenge(outline):
        return BOT_CHECK
    tests = (
        (_is_only_login_form, LOGIN),
        (_is_challenge, BOT_CHECK),
        (_is_consent, CONSENT),
        (_ends_in_offer, PAYWALL),
    )
    return next((kind for test, kind in tests if is_short and test(outline)), None)


def is_paid_teaser(outline: Outline, text: str) -> bool:
    """Say whether the text trails off, on a page that tells search engines that it is not free."""
    return text.rstrip().endswith(("…", "...")) and bool(NOT_FREE.search(outline.page.text))


def _is_named_login(outline: Outline) -> bool:
    is_at_login = LOGIN_ADDRESS.search(outline.address)
    if not (is_at_login or LOGIN.is_titled(outline.titles)) or outline.main.select_one("pre"):
        return False
    if outline.main.select_one(PASSWORD) or (is_at_login and WAY_BACK.search(outline.address)):
        return outline.prose <= SMALL_PRINT
    # A form in a dialog or a sidebar is on every page, the help on signing in among them.
    fields = f"{OTHER_CREDENTIALS}, {IDENTITY}"
    has_form = outline.page.source.select_one(PASSWORD) or outline.main.select_one(fields)
    return bool(has_form) and outline.prose <= NOTICE and not outline.shows_work


def _is_only_login_form(outline: Outline) -> bool:
    """Say whether a form for signing in is all that there is to the page."""
    page = outline.page
    fields = f"{PASSWORD}, {OTHER_CREDENTIALS}" if outline.links <= FEW_LINKS else PASSWORD
    if not page.dom.select_one(fields) or outline.length > SMALL_PRINT or outline.prose > NOTICE:
        return False
    if outline.shows_work or page.metadata.get("published"):
        return False
    if not outline.main.select_one(fields):
        return outline.length < REMARK and bool(page.dom.select_one(PASSWORD))
    has_password = outline.main.select_one(PASSWORD)
    if has_password and any(map(LOGIN_WORD.search, outline.titles)):
        return True
    forms = [form for form in outermost(outline.main.select("form")) if form.select_one(fields)]
    # Some frameworks wrap the whole page, headline and all, in one form.
    in_forms = {line for form in forms if not form.select_one("h1") for line in lines_of(form)}
    rest = [line for line in outline.lines if not (line in in_forms or LOGIN.is_subject_of(line))]
    if has_password and not outline.main.select_one("h1") and not page.headline:
        return prose_in(rest) <= 2 * REMARK and outline.length <= 2 * NOTICE
    links = sum(map(text_length, outermost(outline.main.select("a[href]"))))
    return not prose_in(rest) and sum(map(weighted_length, rest)) + links <= NOTICE / 2


def _is_challenge(outline: Outline) -> bool:
    source, dom = outline.page.source, outline.page.dom
    is_dead_end = outline.links <= MAX_DEAD_END_LINKS
    if is_dead_end and (source.select_one(CHALLENGE_SCRIPT) or _runs_proof_of_work(outline)):
        return outline.prose <= SMALL_PRINT and not _has_other_purpose(outline)
    is_named = CHALLENGE_ADDRESS.search(outline.address) or BOT_CHECK.is_titled(outline.titles)
    if not (is_named or (is_dead_end and not source.select_one(PASSIVE_CAPTCHA))):
        return False
    # The section of an article may be named for its subject, but holds more than a label.
    controls = dom.select(f"{CAPTCHA}, {VERIFY_CONTROL}")[:MAX_BOXES]
    if not any(each.tag == "form" or text_length(each) <= REMARK for each in controls):
        return False
    # A widget in a sidebar or among the comments is not what the page is for.
    if outline.prose > REMARK and not outline.main.select_one(f"{CAPTCHA}, {VERIFY_CONTROL}"):
        return False
    is_brief = outline.prose <= NOTICE and outline.length <= 2 * NOTICE
    return is_brief and not _has_other_purpose(outline)


def _has_other_purpose(outline: Outline) -> bool:
    fields = outline.page.source.select(OTHER_FIELDS)
    return outline.shows_work or any("captcha" not in attribute(each, "name") for each in fields)


def _runs_proof_of_work(outline: Outline) -> bool:
    """Say whether a script hashes, keeps the answer, and moves on to the page asked for."""
    scripts = (script.text for script in outline.page.source.select("script:not([src])"))
    return any(
        len(code) < 20_000 and "nonce" in code and HASHING.search(code) and MOVING_ON.search(code)
        for code in scripts
    )


def _is_error(outline: Outline) -> bool:
    page = outline.page
    head = page.source.select_one("head") or page.source
    if head.select_one(ERROR_META) or _has_error_template(outline):
        return outline.prose <= 2 * NOTICE and not outline.main.select_one("pre, code")
    canonical = head.select_one("link[rel=canonical]")
    stated = attribute(canonical, "href").split("//")[-1] if canonical else ""
    is_at_error = ERROR_ADDRESS.match(outline.address) or ERROR_ADDRESS.match(stated)
    is_titled = ERROR_PAGE.is_titled(outline.titles)
    if not (is_at_error or is_titled or any(map(NUMBERED.search, outline.titles))):
        return False
    if outline.prose > NOTICE or outline.shows_work:
        return False
    if is_at_error or head.select_one("meta[name=robots i][content*=noindex i]"):
        return True
    if "404" in outline.titles and not page.metadata.get("published"):
        return outline.prose <= 2 * REMARK
    # A post about an error has such a title too, but does not itself say that the page is missing.
    said = sentences("\n".join(outline.lines))
    return any(ERROR_PAGE.find_phrase(s) and not ERROR_PAGE.is_titled([s]) for s in said)


def _is_gone(outline: Outline) -> bool:
    """Say whether the page opens by saying that its listing is gone, and no longer describes it."""
    says_gone = re.compile(GONE_NOTICE).match
    if not any(says_gone(plain(text[:REMARK])) for text in outline.opening):
        return False
    lines = lines_of(outline.main, without=("li", "td", "figure", "blockquote", "pre"))
    at = next((at for at, line in enumerate(lines[:TOP_LINES]) if says_gone(plain(line))), None)
    if at is None or prose_in(lines[:at]):
        return False
    own = prose_in([line for line in lines[at + 1 :] if not SUGGESTION.search(line)])
    # What is only out of stock keeps its price and its description.
    is_priced = any(map(PRICE.search, lines[:TOP_LINES]))
    return outline.prose <= NOTICE and own <= (0 if is_priced else 2 * REMARK)


def _has_error_template(outline: Outline) -> bool:
    """Say whether the body, the headline or an element between them is named for a missing page."""
    dom = outline.page.dom
    headline = dom.select_one("h1") or dom
    boxes = (each for each in (headline, *headline.ancestors) if isinstance(each, Element))
    return bool(ERROR_NAME.search(" ".join(map(names_of, boxes))))


def _is_consent(outline: Outline) -> bool:
    dom = outline.page.dom
    has_form = dom.select_one(CONSENT_FORM)
    if CONSENT_ADDRESS.search(outline.address):
        return bool(has_form or WAY_BACK.search(outline.address))
    # A banner over an empty application is not what keeps the content back.
    if outline.page.source.select_one("script[src]") and not has_form:
        return False
    boxes = [box for box in outermost(dom.select(CONSENT_BOX)) if box.select_one("button, form")]
    if not boxes or text_length(dom) - sum(map(text_length, boxes)) > REMARK:
        return False
    # Some sites put such a class on the wrapper of the whole page.
    lines = [line for box in boxes for line in lines_of(box)]
    other = [line for line in lines if not CONSENT.is_subject_of(line)]
    return 2 * sum(map(len, other)) < sum(map(len, lines))


def _ends_in_offer(outline: Outline) -> bool:
    def boxes(root: Element) -> list[Element]:
        return [box for box in root.select(ANY_WALL) if PAYWALL_NAME.search(names_of(box))]

    if not boxes(outline.page.dom) or outline.prose > SMALL_PRINT:
        return False
    for box in boxes(outline.main)[:MAX_BOXES]:
        # Sites give the same name to the paid text, and to an empty slot on a free page.
        if (offer := flat_text(box)) and box.select_one(OFFER) and len(offer) <= 2 * NOTICE:
            rest = flat_text(outline.main).rpartition(offer)[2][:SMALL_PRINT]
            return not any(prose_in([line]) and line[:40] in rest for line in outline.lines)
    return False
