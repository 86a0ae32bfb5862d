import pytest

PROSE = (
    "<p>" + "The ferry crosses the sound twice a day in winter, weather permitting. " * 3 + "</p>"
)
NOTICES = [
    "Please enable JavaScript to view this site.",
    "You need to enable JavaScript to run this app.",
    "This app requires JavaScript.",
    "Loading...",
    "noscript",
    "We’re sorry but the planner doesn’t work properly without JavaScript enabled.",
    "This site requires a modern browser.",
    "Please enable cookies.",
    "Bitte aktivieren Sie JavaScript.",
    "Veuillez activer JavaScript.",
    "Пожалуйста, включите JavaScript.",
    "JavaScriptを有効にしてください。",
    "加载中…",
]


@pytest.mark.parametrize("notice", NOTICES)
def test_a_notice_marks_a_shell_only_without_real_content(judge, notice):
    reason = judge(f"<main><p>{notice}</p></main>")
    assert "JavaScript shell" in reason
    assert "--browser" in reason
    assert 'cdp_endpoint="local"' in reason
    assert judge(f"<main><p>{notice}</p>{PROSE}</main>") is None


def test_a_notice_longer_than_the_length_threshold(judge):
    notice = (
        "We have detected that JavaScript is disabled in this browser. Please enable JavaScript "
        "or switch to a supported browser to continue. A list of them is in our Help Centre."
    )
    assert "JavaScript shell" in judge(f"<p>{notice}</p>")


def test_a_quoted_phrase_is_only_a_mention(judge):
    tip = (
        'Never tell a visitor to "please enable JavaScript": most changed no settings, '
        + "and a script simply failed."
    )
    assert judge(f"<p>{tip}</p>") is None


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        "<app-root></app-root>",
        "<noscript>You need to enable JavaScript to run this app.</noscript>",
        '<div></div><script src="/app.js"></script>',
        "<h1>{{ trip.name }}</h1><p>{{ trip.summary }}</p>",
    ],
)
def test_markup_alone_can_show_a_shell(judge, body):
    assert "JavaScript shell" in judge(f"<title>Planner</title><body>{body}")


def test_an_empty_widget_beside_content_is_harmless(judge):
    assert judge(f'{PROSE}<div id="app"></div>') is None


def test_negotiated_markdown_can_be_a_shell(judge):
    assert "JavaScript shell" in judge("# Planner\n\nLoading...\n", "text/markdown")


def test_more_phrases_are_a_setting(judge):
    settings = {"shell": {"phrases": ["Warming Up"]}}
    assert "JavaScript shell" in judge("<p>Warming up the engines</p>", settings=settings)


LOADER = "<script>new IntersectionObserver(() => fetch('/more')).observe(end)</script>"


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ('<iframe src="fees.html" width="100%" height="600"></iframe>', "mostly in a frame"),
        ('<iframe src="https://quay.test/fees"></iframe>', "mostly in a frame"),
        ('<iframe srcdoc="<p>Fees</p>"></iframe>', "mostly in a frame"),
        ('<div class="list-sentinel"></div>', "loads more as it is scrolled"),
        ('<div hx-get="/more" hx-trigger="revealed"></div>', "loads more as it is scrolled"),
        (f'<div id="end"></div>{LOADER}', "loads more as it is scrolled"),
    ],
)
def test_a_short_page_whose_content_needs_a_browser(judge, markup, reason):
    url = "https://quay.test/"
    assert reason in judge(f"<main>{PROSE}{markup}</main>", url=url)
    assert judge(f"<main>{PROSE * 8}{markup}</main>", url=url) is None


@pytest.mark.parametrize(
    "markup",
    [
        '<iframe src="https://other.test/fees"></iframe>',
        '<iframe src="/count" width="1" height="1"></iframe>',
        '<iframe src="/count" style="display: none"></iframe>',
        '<iframe src="/ads/top.html"></iframe>',
        '<iframe src="/fees.pdf"></iframe>',
        '<iframe src="about:blank"></iframe>',
        '<aside><iframe src="/weather"></iframe></aside>',
        '<div class="sticky-sentinel"></div>',
        f'<div id="gap"></div>{LOADER}',
        '<div id="top"></div><script>onscroll = () => top.className = "shadow"</script>',
    ],
)
def test_a_short_page_with_a_widget_needs_none(judge, markup):
    assert judge(f"<main>{PROSE}{markup}</main>", url="https://quay.test/") is None
