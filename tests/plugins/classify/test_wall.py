import pytest

STORY = "The ferry crosses the sound twice a day in winter, weather permitting. " * 4


def page(title, *paragraphs):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<title>{title}</title><main><h1>{title}</h1>{text}</main>"


WALLS = {
    "bot check": [
        page(
            "Just a moment...",
            "Verifying you are human. This may take a few seconds.",
            "shop.example needs to review the security of your connection before proceeding.",
        ),
        page(
            "shop.example",
            "Our systems have detected unusual traffic from your computer network. This page "
            "checks to see if it is really you sending the requests, and not a robot.",
        ),
        page("Access Denied", "You don't have permission to access /a on this server."),
        page("Sicherheitsprüfung", "Bitte bestätigen Sie, dass Sie ein Mensch sind."),
        page("安全验证", "请完成下方验证后继续操作"),
        '<title>shop.example</title><iframe src="https://geo.captcha-delivery.com/c"></iframe>',
    ],
    "consent wall": [
        page(
            "Before you continue",
            "We use cookies and data to deliver and maintain our services, and to track outages.",
            "If you choose to accept all, we will also use cookies to show personalised ads.",
        ),
        page(
            "Zeitung",
            "Wir und unsere Partner verwenden Cookies, um Werbung anzuzeigen und Daten zu messen.",
            "Ihre Einwilligung können Sie jederzeit widerrufen.",
            "Zustimmen und weiter",
        ),
        '<title>Gazette</title><div role="dialog" class="cookie-modal"><p>We use cookies to '
        "personalise ads.</p><button>Accept all</button></div>",
    ],
    "login wall": [
        page("Sign in", "Email", "Password", "Forgot your password?"),
        page("Forum", "You must be logged in to view this page. Members have access to it all."),
        page("Connexion", "Connectez-vous pour continuer."),
    ],
    "paywall": [
        page("Ferry fares to double next year", STORY, "Subscribe to continue reading."),
        page("Les tarifs du ferry", STORY, "La suite est réservée aux abonnés."),
        f"<article><h1>Ferry fares</h1><p>{STORY}</p></article>"
        '<div class="subscribe"><p>This article is for subscribers only.</p></div>',
    ],
    "error message": [
        page(
            "Page not found | Gazette",
            "Sorry, the page you are looking for doesn't exist. It may have moved, or the address "
            "may be mistyped. Try the search box, or go back to the home page.",
        ),
        page("Oops!", "We couldn't find the page you were looking for."),
        page("503 Service Unavailable", "nginx"),
        page("Ошибка 404", "Страница не найдена."),
        page("ページが見つかりません", "お探しのページは見つかりませんでした。"),
    ],
}
GENUINE = [
    page(
        "Example Domain",
        "This domain is for use in documentation examples without needing permission. Avoid use "
        "in operations.",
    ),
    page(
        "Why sites ask whether you are a robot",
        'Many pages now open with "Verify you are human" or "Checking your browser".',
        "The check watches how the browser behaves, and a CAPTCHA appears only if that looks odd.",
    ),
    page(
        "404 Not Found",
        "This status code indicates that the requested page was not found by the server.",
        "Links that lead to it are called broken or dead. It does not tell whether the absence "
        "is lasting; for that a server sends 410 instead.",
        "Browsers show whatever body comes with it, so sites often design one to match their look.",
    ),
    page("Ferry times", STORY, "You must be logged in to post a comment."),
    page("Ferry times", STORY, "Subscribe to our newsletter."),
    page("Ferry times", STORY) + '<div class="cookies">We use cookies. Accept all</div>',
    page("Ferry times", STORY, "This site uses cookies.", "Accept all"),
    page(
        "Our cookie policy",
        "We use cookies to remember your basket and to count visits. " * 3,
        "You can manage your preferences in the browser, and withdraw your consent at any time.",
        "No advertising partner receives any data from us.",
    ),
    page("Access denied", "Wheelchair users still cannot board at the north pier. " + STORY),
]


@pytest.mark.parametrize(
    ("kind", "html"),
    [pytest.param(k, html, id=f"{k} {n}") for k in WALLS for n, html in enumerate(WALLS[k])],
)
def test_walls_are_named(judge, kind, html):
    assert kind in judge(html)


@pytest.mark.parametrize("html", GENUINE, ids=range(len(GENUINE)))
def test_short_genuine_pages_stay_high(judge, html):
    assert judge(html) is None


def test_a_challenge_header_outweighs_any_text(server, fetcher):
    html = page("Ferry times", *[STORY] * 20)
    server.routes["/"] = lambda it: it.reply(html, headers={"cf-mitigated": "challenge"})
    result = fetcher.fetch_content(server.origin)
    assert result["quality"] == "low"
    assert "bot check" in result["metadata"]["reason"]


def test_a_banner_that_the_caller_selected_is_content(judge):
    html = f'<p>{STORY}</p><div id="banner">We use cookies. Accept all</div>'
    assert judge(html, selector="#banner") is None
