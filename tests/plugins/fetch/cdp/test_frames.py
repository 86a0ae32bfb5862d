"""Pages with frames, in a real Chromium."""

import html

import pytest

from pagewell import Fetch
from tests.plugins.fetch.cdp.feeds import assert_whole, feed
from tests.support.browsers import CONTENT
from tests.support.pages import PARAGRAPHS, article

pytestmark = pytest.mark.browser


def line(name):
    return f"<p>The harbour master wrote of {name} in the log, as she did on every other day.</p>"


def frame(address, more=""):
    return f'<iframe src="{address}" width="600" height="400" {more}></iframe>'


def written(markup, more=""):
    return f'<iframe srcdoc="{html.escape(markup)}" {more}></iframe>'


def names_in(result):
    return [part.split()[0] for part in result["content"].split("wrote of ")[1:]]


def test_a_framed_page_is_read_through_the_default_chain(server, endpoint):
    server.serve("/docs/wall", article(extra=line("herring")))
    url = server.serve("/", f"<title>The harbour wall</title>{frame('/docs/wall')}")
    result = Fetch(cdp_endpoint=endpoint, allow_private=True).fetch_content(url)
    assert (result["strategy"], result["quality"]) == ("cdp", "high")
    assert result["content"].startswith("# The harbour wall\n\n" + "\n\n".join(PARAGRAPHS))
    assert "All the news" not in result["content"]
    assert "Embedded page" not in result["content"]


def test_frames_of_every_kind_stand_in_their_place(server, render):
    server.serve("/outer", line("outer") + frame("/inner") + line("after"))
    server.serve("/inner", line("inner"))
    server.serve("/lazy", line("lazy"))
    server.serve("/shadow", line("shadow"))
    server.route("/slow", lambda exchange: exchange.pause(1) and exchange.reply(line("slow")))
    markup = (
        f"{frame('/outer')}{line('parent')}{written(line('srcdoc'))}{frame('/slow')}"
        f"<div><template shadowrootmode=open>{frame('/shadow')}</template></div>"
        f"<div style='height: 20000px'></div>{frame('/lazy', 'loading=lazy')}{line('last')}"
    )
    result = render(server.serve("/", article(extra=markup)))
    expected = ["outer", "inner", "after", "parent", "srcdoc", "slow", "shadow", "lazy", "last"]
    assert names_in(result) == expected
    assert result["quality"] == "high"


def test_frames_that_scripts_fill_are_waited_for(server, render):
    server.serve("/data", line("fetched"))
    fill = "fetch('/data').then((r) => r.text()).then((text) => document.body.innerHTML = text)"
    server.serve("/app", f"<body><script>setTimeout(() => {fill}, 900)</script>")
    script = f"<script>blank.contentDocument.body.innerHTML = '{line('blank')}'</script>"
    markup = f"{frame('/app')}<iframe id=blank></iframe>{script}"
    page = article(paragraphs=PARAGRAPHS * 4, extra=markup)
    assert names_in(render(server.serve("/", page))) == ["fetched", "blank"]


def test_a_frame_is_scrolled_too(server, render):
    server.serve("/feed", feed("add(); inView(end, () => shown < 9 && add())"))
    assert_whole(render(server.serve("/", frame("/feed"))), 9)


def test_a_frameset(server, start_server, render):
    other = start_server().serve("/tides", line("tides"))
    server.serve("/wall", CONTENT)
    server.serve("/notes", line("notes"))
    page = (
        '<title>The harbour wall</title><frameset cols="50%,50%"><frame src="/wall">'
        f'<frameset rows="50%,50%"><frame src="/notes"><frame src="{other}" title="Tide tables">'
        "</frameset><noframes>Your browser has no frames.</noframes></frameset>"
    )
    fetcher = Fetch(cdp_endpoint="local", allow_private=True)
    result = fetcher.fetch_content(server.serve("/", page))
    assert all(paragraph in result["content"] for paragraph in PARAGRAPHS)
    assert names_in(result) == ["notes"]
    assert f"[Tide tables]({other})" in result["content"]


def test_addresses_are_resolved_against_the_frames_own(server, render):
    links = '<p>See <a href="dues">the dues</a>. <img src="a.png" alt="A">'
    links += '<img srcset="b,1.png 2x, c.png 1x" alt="B"></p>'
    server.serve("/docs/page", line("one") + links)
    server.serve("/based", '<base href="/other/">' + line("two") + links)
    own = '<p>Read <a href="rules">the rules</a> of the harbour before you moor.</p>'
    page = article(extra=frame("/docs/page") + frame("/based") + own)
    content = render(server.serve("/top/", page), selector="article")["content"]
    for path in ("docs/dues", "docs/a.png", "docs/b,1.png", "other/dues", "top/rules"):
        assert f"({server.origin}/{path})" in content


def test_styles_stay_on_their_own_side(server, render):
    inner = f'<div class="a">{line("hidden")}</div><div class="b">{line("framed")}</div>'
    server.serve("/inner", f"<body>{inner}<style>.a {{ display: none }}</style>")
    outer = f'<div class="a">{line("parent")}</div><div class="b">{line("hidden")}</div>'
    page = article(head="<style>.b { display: none }</style>", extra=frame("/inner") + outer)
    assert names_in(render(server.serve("/", page))) == ["framed", "parent"]


def test_hidden_frames_adverts_and_trackers_leave_nothing(server, start_server, render):
    other = start_server().serve("/page", line("other"))
    markup = ""
    for address in (server.serve("/inner", line("inner")), other):
        ways = ("class=x", "class=y", "class=z", "hidden", "id=google_ads_1", "title=Advertisement")
        markup += "".join(frame(address, way) for way in ways)
        markup += f'<div class="x">{frame(address)}</div>'
        markup += f'<iframe src="{address}" width="300" height="250"></iframe>'
    css = ".x { display: none } .y { width: 1px; height: 1px } .z { position: fixed; top: -999px }"
    page = article(head=f"<style>{css}</style>", extra=markup)
    content = render(server.serve("/", page), selector="article")["content"]
    assert content.endswith(PARAGRAPHS[-1])


def test_other_frames_leave_their_title_and_address(server, start_server, render):
    other = start_server().serve("/page", line("other"))
    server.serve("/docs/outer", line("outer") + frame("gone", "title=Dues"))
    markup = f'{frame(other, "title=Tides")}<iframe src="{other}?2"></iframe>{frame("/docs/outer")}'
    result = render(server.serve("/", article(extra=markup + line("last"))))
    assert names_in(result) == ["outer", "last"]
    assert f"[Tides]({other})\n\n[Embedded page]({other}?2)" in result["content"]
    assert f"[Dues]({server.origin}/docs/gone)" in result["content"]
    assert "no such page" not in result["content"]


def test_the_address_policy_holds_in_frames(server, start_server, render_in_each):
    refused = start_server("127.0.0.2")
    address = refused.serve("/", line("refused"))
    server.redirect("/hop", address)
    script = f"<script>fetch('{address}')</script>"
    server.serve("/inner", line("inner") + frame(address, "loading=lazy") + script)
    result = render_in_each(server.serve("/", article(extra=frame("/hop") + frame("/inner"))))
    assert names_in(result) == ["inner"]
    assert refused.requests == []


def test_a_frame_that_never_arrives_is_reported(server, render):
    server.route("/slow", lambda exchange: exchange.pause(30))
    url = server.serve("/", article(extra=frame("/slow")))
    result = render(url, {"plugins": {"cdp": {"max_wait": 1}}})
    assert PARAGRAPHS[0] in result["content"]
    assert result["metadata"]["reason"] == "a frame of the page was still loading"


def test_a_frame_past_the_limits_is_left_as_a_link(server, render):
    address = server.serve("/large", line("large") * 1500)
    url = server.serve("/", article(extra=frame(address) + line("last")))
    result = render(url, {"limits": {"max_body_bytes": 100_000}})
    assert f"[Embedded page]({address})" in result["content"]
    assert "more than fits the size limits" in result["metadata"]["reason"]


def test_a_frame_under_an_introduction_is_read_through_the_default_chain(server):
    server.serve("/wall", line("herring"))
    url = server.serve("/", article(paragraphs=PARAGRAPHS[:1], extra=frame("/wall")))
    result = Fetch(cdp_endpoint="local", allow_private=True).fetch_content(url)
    assert (names_in(result), result["quality"]) == (["herring"], "high")


def test_the_callers_headers_go_to_the_pages_own_frames_alone(server, start_server, render_in_each):
    other = start_server()
    server.serve("/own", line("own") + frame("/nested"))
    server.serve("/nested", line("nested") + "<script src='/script'></script>")
    server.serve("/returned", "<script src='/returned-script'></script>")
    around = other.serve("/around", frame(f"{server.origin}/borrowed"))
    back = other.redirect("/back", f"{server.origin}/returned")
    sandboxed = written("<script src='/sandboxed'></script>", "sandbox=allow-scripts")
    url = server.serve("/", article(extra=frame("/own") + frame(around) + frame(back) + sandboxed))
    render_in_each(url, headers={"X-Api-Key": "sesame"})
    keyed = {seen.path for seen in server.requests + other.requests if seen.headers["X-Api-Key"]}
    assert keyed - {"/favicon.ico"} == {"/", "/own", "/nested", "/script"}
    assert "/returned" in server.paths


def test_a_frame_that_is_refused_is_reported(server, render):
    address = server.serve("/inner", "Not for you", 403)
    result = render(server.serve("/", article(extra=frame(address))))
    assert f"[Embedded page]({address})" in result["content"]
    assert result["metadata"]["reason"] == "a frame of the page failed (HTTP 403)"
