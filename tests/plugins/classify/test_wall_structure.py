"""Walls in languages whose wording `wall` does not know, and pages that only look like them."""

import pytest

from pagewell import Fetch

URL = "https://site.example/a/1781"
STORY = "<p>" + "Lautta kulkee salmen yli kahdesti päivässä, jos sää sen sallii. " * 3 + "</p>"
NOTE = "<p>Palvelu on tarkoitettu asiakkaillemme, ja sen käyttö edellyttää voimassa olevaa sopimusta.</p>"  # noqa: E501
MENU = "".join(f'<li><a href="/c/{n}">Osasto ja sen tuotteet {n}</a></li>' for n in range(200))
FORM = (
    '<form method="post"><label>Tunnus <input name="u"></label>'
    '<label>Salasana <input type="password"></label><button>Jatka</button></form>'
)
CARDS = "".join(
    f'<article><h3><a href="/s/{n}">Juttu numero {n}</a></h3>{STORY}<time>1.2.</time></article>'
    for n in range(20)
)
CAPTCHA = '<div class="g-recaptcha" data-sitekey="k"></div>'
BANNER = (
    '<div class="cookie-notice"><p>Cookie-tiedostot auttavat meitä ja kumppaneitamme mittaamaan '
    'käyntejä ja kohdentamaan mainoksia sinulle.</p><form action="/consent"><button>Hyväksy'
    "</button></form></div>"
)
OFFER = '<div class="paywall"><p>Tilaa ja lue loppuun.</p><a href="/checkout">Tilaa</a></div>'
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'
NOINDEX = '<meta name="robots" content="noindex">'


def page(body, title="Satama", head="", url=URL, names=""):
    heading = f"<h1>{title}</h1>" if title else ""
    html = f'<head><title>{title}</title>{head}</head><body class="{names}">{heading}{body}</body>'
    return html, url


def at(path):
    return f"https://site.example{path}"


WALLS = {
    "login wall": {
        "a form alone": page(FORM),
        "a form and a note": page(NOTE + FORM, title=""),
        "a form in a dialog": page(f'<div role="dialog">{FORM}</div>'),
        "under a long menu": page(f"<ul>{MENU}</ul>{NOTE * 4}{FORM}", url=at("/user/login.php")),
        "a title that ends in login": page(NOTE * 2 + FORM, title="Satama Login"),
        "e-mail first": page(NOTE + '<input type="email">', url=at("/signin")),
        "e-mail first, anywhere": page('<form><input autocomplete="username"></form>'),
        "a code": page('<form>Koodi <input autocomplete="one-time-code"></form>'),
        "single sign-on": page('<a href="/oauth/start">Jatka työtilillä</a>'),
        "drawn by scripts": page(NOTE * 2, url=at("/login?next=%2Fa%2F1781")),
    },
    "bot check": {
        "a widget": page(NOTE * 2 + CAPTCHA),
        "a picture": page(NOTE * 2 + '<form><img src="/captcha.png"><input name="a"></form>'),
        "under a menu": page(f"<nav>{MENU}</nav>{NOTE * 2}{CAPTCHA}", url=at("/showcaptcha")),
        "a button": page(NOTE * 2 + '<button id="verify">Jatka</button>'),
        "a challenge script": page(NOTE * 8 + '<script src="/guard/challenge.js"></script>'),
        "proof of work": page(
            NOTE * 2 + "<script>let nonce = 0; while (!sha256(seed + nonce).startsWith('000')) "
            "nonce++; document.cookie = 'n=' + nonce; location.reload()</script>"
        ),
    },
    "error message": {
        "a template's class": page(NOTE + CARDS, names="error404"),
        "a named box": page(f'<div class="not-found"><h1>Hups</h1>{NOTE * 2}</div>', title=""),
        "a status for crawlers": page(
            NOTE * 2, head='<meta name="prerender-status-code" content="404">'
        ),
        "an address": page(NOTE * 2 + CARDS, url=at("/fi/404.html")),
        "a canonical address": page(NOTE * 2, head='<link rel="canonical" href="/404">'),
        "a number": page(NOTE + CARDS, title="404"),
        "a number, not indexed": page(NOTE * 3 + CARDS, title="Virhe 404", head=NOINDEX),
        "words above suggestions": page(
            f"<p>We couldn't find the page you wanted.</p>{CARDS}", title="Page not found"
        ),
    },
    "consent wall": {
        "a notice alone": page(BANNER),
        "an address": page(
            NOTE * 6, url="https://consent.site.example/m?continue=https://a.example"
        ),
    },
    "paywall": {
        "an offer": page(STORY * 2 + OFFER),
        "a text that trails off": page(STORY + STORY.replace(". </p>", "…</p>"), head=NOT_FREE),
    },
}
GENUINE = {
    "a note with a login box": page(f"{STORY}<div>{FORM}</div>"),
    "a note in a page-wide form": page(
        f'<form><h1>Lautta</h1>{STORY}<input type="password"></form>', title=""
    ),
    "a post with a login box": page(f"{FORM}<time>1.2.2024</time>{STORY}", title=""),
    "a product with a login box": page(f"<p>49 €</p><ul>{'<li>Koko ja väri</li>' * 12}</ul>{FORM}"),
    "an index with a login box": page(f"{FORM}<ul>{MENU}</ul>"),
    "a post that ends in login": page(STORY * 4 + FORM, title="Broken login"),
    "help on signing in": page(f"{STORY * 4}<aside>{FORM}</aside>", url=at("/help/login")),
    "a command named login": page(f'{STORY}<input name="q">', title="login", url=at("/cli/login")),
    "a form's tutorial": page(f"{STORY}{FORM}<pre>&lt;form&gt;</pre>", title="Login"),
    "a longer slug": page(STORY + FORM, url=at("/blog/login-pages-compared")),
    "a contact form": page(f"{STORY}<form><textarea></textarea>{CAPTCHA}</form>"),
    "a note on CAPTCHAs": page(f'<div id="captcha">{STORY}<img src="/captcha.png"></div>'),
    "a note with a CAPTCHA's badge": page(STORY + '<div class="grecaptcha-badge"></div>'),
    "an article with a CAPTCHA": page(STORY * 4 + CAPTCHA),
    "a page that was let through": page(
        STORY + '<script src="/cdn-cgi/challenge-platform/a.js"></script>'
    ),
    "a post numbered 404": page(STORY, url=at("/posts/404"), names="postid-404 tag-not-found"),
    "a car": page(STORY, title="Peugeot 404"),
    "an article on 404": page(STORY * 4, title="404", url=at("/404")),
    "a question on 404": page(
        f"<p>After the upgrade I get page not found on every address.</p>{STORY * 2}",
        title="Not found",
    ),
    "a note under a banner": page(STORY + BANNER),
    "a page in a consent wrapper": page(
        f'<main class="cookies-ok">{STORY}<button>Jaa</button></main>'
    ),
    "paid text, all there": page(f'{STORY}<div class="paywall">{STORY}</div>', head=NOT_FREE),
    "an offer above the text": page(OFFER + STORY * 2),
    "a free text that trails off": page(STORY + STORY.replace(". </p>", "…</p>")),
}


@pytest.fixture(params=[[], ["learned"]], ids=["learned", "rules"])
def reason_for(request):
    # The model's own doubts are not under test.
    config = {"disable": request.param, "plugins": {"learned": {"min_confidence": 0}}}
    fetcher = Fetch(config=config)
    return lambda *page, **options: fetcher.extract_content(*page, **options)["metadata"]["reason"]


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in WALLS for name in WALLS[kind]])
def test_a_wall_is_known_by_its_structure(reason_for, kind, name):
    reason = reason_for(*WALLS[kind][name])
    assert kind in reason
    assert ("--browser" in reason) is (kind == "bot check")


@pytest.mark.parametrize("name", GENUINE)
def test_a_page_with_something_of_its_own_stays_high(reason_for, name):
    assert reason_for(*GENUINE[name]) is None


def test_what_the_caller_selected_from_a_login_page_is_content(reason_for):
    assert reason_for(*page(NOTE + FORM, url=at("/login")), selector="p") is None
