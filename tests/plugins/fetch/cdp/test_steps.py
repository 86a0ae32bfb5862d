"""`wait_for` and `click`, from `extra` and from a site's rule."""

import html

import pytest

from pagewell import ConfigError, Fetch
from tests.plugins.fetch.cdp.feeds import assert_cut_short, assert_whole, entries, feed
from tests.support.browsers import CONTENT
from tests.support.pages import ARTICLE, PARAGRAPHS

browser = pytest.mark.browser

BUTTON = '<div id="list"></div><button class="more" id="more">Load more</button>'
THREAD = feed(
    """add(); more.onclick = async () => {
      more.disabled = true;
      await fetch('/more?' + shown);
      add();
      if (shown < 12) more.disabled = false }""",
    BUTTON,
    css="",
)
CLICK = {"cdp": {"click": ".more"}}


def fetcher_with(*rules, endpoint="local", **settings):
    plugins = {"rules": {"sites": list(rules)}, "cdp": settings}
    return Fetch(cdp_endpoint=endpoint, allow_private=True, config={"plugins": plugins})


def clicks(server):
    return sum(path.startswith("/more") for path in server.paths)


@pytest.fixture
def thread(server):
    server.serve("/more", "ok")
    return server.serve("/threads/1", THREAD)


@pytest.fixture
def click(server):
    def read(script, body=BUTTON, **settings):
        url = server.serve("/", feed(script, body, css=".x { display: none }"))
        return fetcher_with(**settings).fetch_content(url, extra=CLICK)

    return read


@browser
def test_a_thread_behind_load_more_is_read_through_the_default_chain(server, thread, endpoint):
    result = fetcher_with(endpoint=endpoint).fetch_content(thread, extra=CLICK)
    assert_whole(result, 12)
    assert result["content"].startswith(f"# The harbour wall\n\n{PARAGRAPHS[0]}")
    assert (clicks(server), server.paths.count("/threads/1")) == (3, 1)


@browser
def test_each_of_several_controls_is_clicked_once(click):
    script = """list.innerHTML = range(0, 3).map((n) => `<div>${entry(2 * n)}
        <button class="more" onclick="setTimeout(() => this.outerHTML = entry(${2 * n + 1}), 50)">
        Show replies</button></div>`).join('')"""
    idle = (
        '<button class="more x" onclick="add()">a</button><button class="more" disabled>b</button>'
    )
    assert_whole(click(script, f'<div id="list"></div>{idle}'), 6)


@browser
@pytest.mark.parametrize(
    "script",
    [
        "add(); list.hidden = true; more.onclick = () => list.hidden = !list.hidden",
        "more.onclick = () => { shown = 0; list.innerHTML ? list.innerHTML = '' : add() }",
        """let open; list.onclick = () => list.innerHTML = '<button class="more">Replies</button>' +
           ((open = !open) ? range(0, 3).map(entry).join('') : '');
           list.append(more)""",
    ],
    ids=["hides", "removes", "is drawn afresh"],
)
def test_a_toggle_is_left_with_its_content_shown(click, script):
    assert_whole(click(script), 3)


@browser
@pytest.mark.parametrize(
    "script",
    [
        """add(); document.body.insertAdjacentHTML('beforeend',
           '<div style="position: fixed; inset: 0" onclick="list.remove()"></div>');
           more.onpointerdown = () => { add(); if (shown == 9) more.remove() }""",
        """add(); const root = list.parentNode.appendChild(document.createElement('div'))
           .attachShadow({mode: 'closed'});
           const button = root.appendChild(more);
           button.onclick = () => { add(); if (shown == 9) button.remove() }""",
        """add(9); [...list.children].slice(3).forEach((row) => row.className = 'x');
           more.onclick = () => [...list.querySelectorAll('.x')].slice(0, 2)
             .forEach((row) => row.className = '')""",
        "add(); more.onclick = () => { if (shown < 9) { list.innerHTML = ''; add() } }",
        """add(); more.onclick = () => shown < 9 &&
           [...list.children].forEach((row) => row.firstChild.data = text(shown++))""",
    ],
    ids=["covered", "in a shadow root", "shows rows", "replaces rows", "rewrites rows"],
)
def test_controls_of_other_kinds(click, script):
    assert_whole(click(script), 9)


@browser
def test_pages_that_replace_each_other_come_in_order(server):
    script = """const draw = () => root.innerHTML = `<main><h1>The log</h1><div>` +
          range((shown += 5) - 5, 5).map((n) => `<div class="row">${entry(n)}</div>`).join('') +
          `</div><button class="more"
            ${shown < 15 ? 'onclick="draw()"' : 'disabled'}>Next</button>`;
        document.body.innerHTML = '<div id="root"></div>'; draw()"""
    result = fetcher_with().fetch_content(server.serve("/", feed(script)), extra=CLICK)
    assert_whole(result, 15)
    assert result["content"].count("# The log") == 1


@browser
def test_a_control_in_a_frame(server, thread):
    url = server.serve("/", f'<iframe src="{thread}" width="600" height="400"></iframe>')
    assert_whole(fetcher_with().fetch_content(url, extra=CLICK), 12)


@browser
def test_a_control_in_a_frame_of_another_origin_is_left_alone(server, start_server, thread):
    sandboxed = f'<iframe sandbox=allow-scripts srcdoc="{html.escape(THREAD)}"></iframe>'
    page = feed("add()", f'<div id="list"></div><iframe src="{thread}"></iframe>{sandboxed}', "")
    assert_whole(fetcher_with().fetch_content(start_server().serve("/", page), extra=CLICK), 3)
    assert clicks(server) == 0


@browser
def test_clicks_end_at_their_bound(click):
    result = click("add(); more.onclick = () => add()", max_clicks=2)
    assert_cut_short(result, "may have more after 2 clicks; raise max_clicks")
    assert len(entries(result)) == 9


@browser
def test_a_thread_that_ends_at_the_bound_is_whole(thread):
    assert_whole(fetcher_with(max_clicks=3).fetch_content(thread, extra=CLICK), 12)


@browser
@pytest.mark.parametrize(
    ("control", "reason"),
    [
        ('<a class="more" href="/away">Next</a>', "leads to another page"),
        (
            '<form action="/away" method="post"><button class="more">Next</button></form>',
            "leads to",
        ),
        ('<button class="more">Next</button>', "did nothing"),
        ('<button class="more" onclick="fetch(`/busy`)">Next</button>', "failed"),
    ],
)
def test_a_control_that_brings_nothing_is_reported(server, click, control, reason):
    server.serve("/busy", status=503)
    result = click("add()", f'<div id="list"></div>{control}')
    assert_cut_short(result, reason)
    assert (len(entries(result)), "/away" in server.paths) == (3, False)


@browser
@pytest.mark.parametrize(
    "script",
    [
        "add(18); setTimeout(() => { add(); end.className = 'done' }, 1500)",
        "add(18); inView(end, () => { end.className || add(); end.className = 'done' })",
    ],
    ids=["late", "on scrolling"],
)
def test_wait_for_waits(server, script):
    url = server.serve("/", feed(script, css="#list p { height: 200px }"))
    result = fetcher_with().fetch_content(url, extra={"cdp": {"wait_for": ".done"}})
    assert_whole(result, 21)


@browser
def test_wait_for_lets_a_waiting_room_move_on(server):
    server.serve("/done", feed("add(); end.className = 'done'"))
    room = feed("onscroll = () => {}; setTimeout(() => location = '/done', 3500)", CONTENT * 2)
    steps = {"cdp": {"wait_for": ".done"}}
    assert_whole(fetcher_with().fetch_content(server.serve("/", room), extra=steps), 3)


@browser
def test_a_wait_for_that_never_matches_returns_what_there_is(server):
    fetcher = fetcher_with({"match": "127.0.0.1/a", "wait_for": ".done"})
    fetcher.fetch_content(server.serve("/warm", ARTICLE), strategy="cdp")
    result = fetcher.fetch_content(server.serve("/a", feed("add()")), timeout=5)
    assert_cut_short(result, "nothing on the page matched wait_for, '.done'")
    assert (len(entries(result)), server.paths.count("/a")) == (3, 1)


@browser
def test_a_rules_click_applies_only_where_the_rule_does(server, thread):
    fetcher = fetcher_with({"match": "127.0.0.1/threads", "click": ".more", "wait_for": "#list p"})
    server.serve("/account", THREAD)
    server.serve("/threads/script", "<script>location = '/account'</script>")
    server.serve("/threads/push", f"{THREAD}<script>history.pushState(0, '', '/account')</script>")
    server.redirect("/threads/moved", "/account")
    for path in ("moved", "script", "push"):
        assert_whole(fetcher.fetch_content(f"{server.origin}/threads/{path}"), 3)
    assert clicks(server) == 0
    assert_whole(fetcher.fetch_content(server.redirect("/threads/old", thread)), 12)


@browser
def test_a_rules_click_ends_when_the_page_moves_out_of_the_rule(server):
    script = "add(); more.onclick = () => { add(); history.pushState(0, '', '/account') }"
    url = server.serve("/threads/1", feed(script, BUTTON, css=""))
    result = fetcher_with({"match": "127.0.0.1/threads", "click": ".more"}).fetch_content(url)
    assert_cut_short(result, "where the rule does not apply")
    assert (len(entries(result)), result["metadata"]["final_url"]) == (6, url)


@browser
def test_a_rules_click_leaves_a_frame_alone_that_the_rule_does_not_cover(server, thread):
    server.serve("/account", THREAD.replace("Entry", "Setting").replace("/more", "/delete"))
    frames = "".join(f'<iframe src="{path}"></iframe>' for path in ("/account", thread))
    fetcher = fetcher_with({"match": "127.0.0.1/threads", "click": ".more"})
    result = fetcher.fetch_content(server.serve("/threads/2", frames), selector="body")
    assert_cut_short(result, "where the rule does not apply")
    assert len(entries(result)) == 12
    assert not any(path.startswith("/delete") for path in server.paths)


@browser
def test_steps_are_part_of_a_stored_results_key(thread):
    fetcher = fetcher_with()
    steps = ({}, {"click": ".more"}, {"wait_for": "h1"}, {"click": ".more"})
    results = [fetcher.fetch_content(thread, extra={"cdp": each}) for each in steps]
    assert [len(entries(result)) for result in results] == [3, 12, 3, 12]
    assert [result["cached"] for result in results] == [False, False, False, True]
    rules = ({"match": "a.example", name: ".a"} for name in ("click", "wait_for"))
    assert len({fetcher.fingerprint, *(fetcher_with(rule).fingerprint for rule in rules)}) == 3


@browser
def test_a_selector_that_the_browser_refuses_is_an_error_before_any_request(server):
    with pytest.raises(ConfigError, match="click, 'div >', is not a valid CSS selector"):
        fetcher_with().fetch_content(server.origin, extra={"cdp": {"click": "div >"}})
    assert server.requests == []


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({"clik": "a"}, "no option 'clik'. It takes 'wait_for' and 'click'"),
        ({"click": ["a"]}, "click must be a CSS selector"),
        ({"wait_for": ""}, "wait_for must be a CSS selector"),
    ],
)
def test_a_mistake_in_the_steps_is_an_error(server, steps, message):
    with pytest.raises(ConfigError, match=message):
        fetcher_with().fetch_content(server.serve("/", ARTICLE), extra={"cdp": steps})


@pytest.mark.parametrize(
    ("rule", "message"),
    [({"click": "div >"}, "not a valid CSS"), ({"click": "a", "fetcher": "http"}, "the fetcher")],
)
def test_a_mistake_in_a_rule_is_an_error(rule, message):
    with pytest.raises(ConfigError, match=message):
        fetcher_with({"match": "a.example", **rule})


def test_steps_without_a_browser_are_an_error(thread):
    for rules, extra in (([], CLICK), ([{"match": "127.0.0.1", "click": ".more"}], {})):
        with pytest.raises(ConfigError, match=r"'cdp' is .*--browser"):
            fetcher_with(*rules, endpoint=None).fetch_content(thread, extra=extra)


@browser
def test_steps_are_taken_for_a_named_extractor_too(thread):
    assert_whole(fetcher_with().fetch_content(thread, strategy="soup", extra=CLICK), 12)


@pytest.mark.parametrize("strategy", ["auto", "http"])
def test_a_page_that_was_fetched_without_its_steps_is_low(thread, strategy):
    fetcher = fetcher_with(executable="no-such-browser")
    result = fetcher.fetch_content(thread, strategy=strategy, extra=CLICK)
    assert PARAGRAPHS[0] in result["content"]
    assert "without the steps that are set for cdp" in result["metadata"]["reason"]
    assert ("no-such-browser was not found" in result["metadata"]["reason"]) == (strategy != "http")


@browser
@pytest.mark.parametrize("ready_after", [0, 5000], ids=["by the click", "before it"])
def test_what_wait_for_names_may_come_by_the_click_or_before_it(server, ready_after):
    script = f"""add(); setTimeout(() => {{
        more.onclick = () => {{ add(); more.remove(); list.className = 'done' }};
        if ({ready_after}) list.className = 'done' }}, {ready_after})"""
    url = server.serve("/", feed(script, CONTENT * 2 + BUTTON, css=""))
    steps = {"cdp": {"click": ".more", "wait_for": ".done"}}
    result = fetcher_with().fetch_content(url, extra=steps, timeout=200)
    assert_whole(result, 6)
    assert result["elapsed_ms"] < 90_000  # half of the timeout was not waited out
