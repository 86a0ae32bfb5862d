"""Pages that load more as they are scrolled, in a real Chromium."""

from importlib import metadata

import pytest

from pagewell import Fetch, Page, hookimpl
from tests.plugins.fetch.cdp.feeds import assert_cut_short, assert_whole, entries, feed
from tests.support.browsers import CONTENT
from tests.support.pages import ARTICLE, PARAGRAPHS

pytestmark = pytest.mark.browser

MORE = "const more = () => shown < 9 && add(); add();"
LISTENERS = {
    "a sentinel": "inView(end, () => fetch('/more').then(more))",
    "a timer": "inView(end, () => setTimeout(more, 250))",
    "a debounce": """let timer;
        onscroll = () => {
          clearTimeout(timer); timer = setTimeout(() => nearEnd() && more(), 150) }""",
    "a throttle by the clock": """let last = 0;
        addEventListener('scroll', () => {
          if (Date.now() - last > 300) { last = Date.now(); nearEnd() && more() } })""",
    "a throttle by a flag": """let busy = false;
        document.addEventListener('scroll', () => {
          if (busy) return;
          busy = true; setTimeout(() => busy = false, 200); nearEnd() && more() })""",
    "a poll": "setInterval(() => nearEnd() && more(), 250)",
}
ENDLESS = "add(); inView(end, () => add())"
BOX = '<div id="box" style="height: 400px; overflow: auto"><div id="list"></div></div>'
ROWS = "#list { position: relative; height: 3000px } #list p { height: 50px; margin: 0 }"
FIRST = "const first = () => Math.min(50, Math.floor(box.scrollTop / 50));"
VIRTUAL_LISTS = {
    "drawn afresh": """const draw = () => list.innerHTML =
        `<div style="transform: translateY(${first() * 50}px)">` +
        range(first(), 10).map(entry).join('') + '</div>'""",
    "rewritten in place": """add(10); const draw = () => [...list.children].forEach((row, n) => {
        row.firstChild.data = text(first() + n);
        row.style.cssText = `position: absolute; top: ${(first() + n) * 50}px` })""",
    "used again out of order": """add(10); const draw = () => range(first(), 10).forEach((n) => {
        const row = list.children[n % 10];
        row.textContent = text(n);
        row.style.cssText = `position: absolute; transform: translateY(${n * 200}px)` })""",
    "drawn late": """let timer; const draw = () => { clearTimeout(timer); timer = setTimeout(() =>
        list.innerHTML = range(first(), 10).map((n) =>
          `<p style="position: absolute; top: ${n * 50}px">${text(n)}</p>`).join(''), 50) }""",
}


def cdp(**settings):
    return {"plugins": {"cdp": settings}}


def test_a_lazy_page_is_read_through_the_default_chain(server, endpoint):
    server.serve("/more", "ok")
    page = feed(MORE + LISTENERS["a sentinel"]).partition("<main>")
    article, _, script = page[2].partition("</main>")
    shell = f"{page[0]}<main id=root></main><script>root.innerHTML = `{article}`</script>{script}"
    result = Fetch(cdp_endpoint=endpoint, allow_private=True).fetch_content(
        server.serve("/", shell)
    )
    assert_whole(result, 9)
    assert result["strategy"] == "cdp"
    assert result["content"].startswith(f"# The harbour wall\n\n{PARAGRAPHS[0]}")


@pytest.mark.parametrize("name", list(LISTENERS)[1:])
def test_each_way_of_watching_the_scroll(server, render, name):
    assert_whole(render(server.serve("/", feed(MORE + LISTENERS[name]))), 9)


@pytest.mark.parametrize("script", ["inView(end, more)", "onscroll = () => nearEnd() && more()"])
def test_a_feed_that_never_fills_the_window(server, render, script):
    assert_whole(render(server.serve("/", feed(MORE + script, css=""))), 9)


def test_a_section_that_loads_once_is_not_made_to_repeat(server, render):
    script = "inView(end, () => list.insertAdjacentHTML('beforeend', entry(0)))"
    assert_whole(render(server.serve("/", feed(script, css=""))), 1)


@pytest.mark.parametrize("when", ["check()", "requestAnimationFrame(check)"])
def test_a_section_that_shows_no_gap_loads_in_view(server, render, when):
    script = f"""const isNear = () => Math.abs(list.getBoundingClientRect().top - 1000) < 1000;
        const check = () => !shown && isNear() && add(1);
        addEventListener('scroll', () => {when})"""
    body = '<div id="list"><h2>What the masons wrote in the log that year</h2></div><hr>'
    assert_whole(render(server.serve("/", feed(script, body, "#list { margin: 9000px 0 }"))), 1)


def test_sections_in_the_middle_load_in_view(server, render):
    script = """const [a, b, c] = list.children;
        inView(a, () => a.textContent.length < 20 &&
          fetch('/more').then(() => a.innerHTML = entry(0)));
        let timer;
        onscroll = () => { clearTimeout(timer); timer = setTimeout(() => {
          if (Math.abs(b.getBoundingClientRect().top - 1000) < 1000)
            b.innerHTML = entry(1) }, 100) };
        new IntersectionObserver(([seen]) =>
          c.className = seen.isIntersecting ? '' : 'away').observe(c);
        c.innerHTML = entry(2)"""
    body = '<div id="list"><div>Loading...</div><div></div><div class="away"></div></div>'
    css = "#list div { margin: 4000px 0; min-height: 99px } .away { opacity: 0 }"
    server.serve("/more", "ok")
    result = render(server.serve("/", feed(script, body, css)))
    assert_whole(result, 3)
    assert "Loading" not in result["content"]


def test_a_box_that_scrolls_by_itself(server, render):
    script = "box.onscroll = () => box.scrollTop + 450 > box.scrollHeight && more()"
    css = "#list p { height: 200px }"
    assert_whole(render(server.serve("/", feed(MORE + script, BOX, css))), 9)


@pytest.mark.parametrize("css", ["", "#list p { height: 900px }"], ids=["in view", "far down"])
def test_a_slow_reply_is_waited_for(server, render, css):
    server.route("/more", lambda exchange: exchange.pause(2.5) and exchange.reply("ok"))
    script = """add(15); let asked;
        inView(end, () => asked ??= fetch('/more').then(() => add()))"""
    assert_whole(render(server.serve("/", feed(script, css=css))), 18)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [(lambda x: x.reply("", 429), "failed"), (lambda x: x.pause(30), "got no answer")],
    ids=["refused", "unanswered"],
)
def test_a_load_that_does_not_come_is_reported(server, render, reply, reason):
    server.serve("/more?3", "ok")
    server.route("/more?6", reply)
    script = "add(); let asked; inView(end, () => asked != shown && "
    script += "fetch('/more?' + (asked = shown)).then((reply) => reply.ok && add()))"
    result = render(server.serve("/", feed(script)), cdp(max_wait=2))
    assert_cut_short(result, reason)
    assert len(entries(result)) == 6


@pytest.mark.parametrize("name", VIRTUAL_LISTS)
def test_a_virtual_list_keeps_the_rows_that_it_drops(server, render, name):
    script = f"{FIRST} {VIRTUAL_LISTS[name]}; draw(); box.onscroll = draw"
    assert_whole(render(server.serve("/", feed(script, BOX, ROWS))), 60)


def test_a_virtual_list_in_vue(server, render):
    package = metadata.distribution("trame-client")
    vue = package.locate_file("trame_client/module/vue3-www/vue.global.js").read_bytes()
    server.serve("/vue.js", vue, content_type="text/javascript")
    script = """Vue.createApp({
      data: () => ({ first: 0 }),
      methods: { text, range },
      template: `<div style="height: 400px; overflow: auto"
        @scroll="first = Math.min(50, Math.floor($event.target.scrollTop / 50))">
        <div id="list" :style="{ paddingTop: first * 50 + 'px', boxSizing: 'border-box' }">
        <p v-for="n in range(first, 10)" :key="n">{{ text(n) }}</p></div></div>`,
    }).mount("#app")"""
    body = '<div id="app"></div><script src="/vue.js"></script>'
    assert_whole(render(server.serve("/", feed(script, body, ROWS))), 60)


def test_an_endless_feed_ends_at_the_bound_and_goes_to_no_other_fetcher(server):
    class Service:
        priority = 900

        @hookimpl
        def fetch(self, request):
            return Page(request.url, ARTICLE)

    config = {**cdp(max_scrolls=4), "disable": ["http"]}
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, config=config, plugins=[Service()])
    result = fetcher.fetch_content(server.serve("/", feed(ENDLESS)))
    assert_cut_short(result, "may have more after 4 scrolls; raise max_scrolls")
    assert len(entries(result)) == 15
    assert result["metadata"]["incomplete"] == result["metadata"]["reason"]


def test_an_endless_feed_ends_before_the_deadline(server, render):
    render(server.serve("/warm", ARTICLE))
    result = render(server.serve("/", feed(ENDLESS)), cdp(max_scrolls=10**6), timeout=6)
    assert_cut_short(result, "its time ran out")
    assert len(entries(result)) > 3


@pytest.mark.parametrize(
    ("load", "limits"),
    [
        ("add(shown < 9 ? 3 : 2000)", {"max_body_bytes": 100_000}),
        ("add(shown < 9 ? 3 : 2000)", {"max_elements": 1000}),
        ("shown < 9 ? add() : fetch('/large').then((r) => r.text())", {"max_body_bytes": 100_000}),
    ],
)
def test_a_page_that_outgrows_the_limits_keeps_what_fits(server, render, load, limits):
    server.serve("/large", "stone " * 100_000)
    url = server.serve("/", feed(f"add(); inView(end, () => {load})"))
    result = render(url, {"limits": limits})
    assert_cut_short(result, "more than fits the size limits")
    assert 9 <= len(entries(result)) < 2000


def test_scrolling_can_be_turned_off(server, render):
    assert_whole(render(server.serve("/", feed(ENDLESS)), cdp(max_scrolls=0)), 3)


def test_the_next_article_takes_neither_the_address_nor_the_title_nor_the_text(server, render):
    script = """add(); let done; inView(end, () => {
        if (done) return;
        done = true;
        document.querySelector('main').innerHTML =
          `<article><h1>The ferry</h1>${entry(3)}</article>`;
        document.title = 'The ferry';
        history.pushState(null, '', '/ferry') })"""
    result = render(url := server.serve("/", feed(script)))
    assert (result["metadata"]["final_url"], result["metadata"]["title"]) == (
        url,
        "The harbour wall",
    )
    assert all(result["content"].count(paragraph) == 1 for paragraph in PARAGRAPHS)
    assert entries(result)[:3] == [0, 1, 2]


@pytest.mark.parametrize(
    "act",
    [
        "location = '/away'",
        "history.back()",
        "list.hidden = true",
        "list.style.cssText = 'max-height: 0; overflow: hidden'",
        "list.remove()",
        "end.after(list)",
        "document.body.innerHTML = '<p>Subscribe to read on.</p>'",
    ],
)
def test_what_was_there_before_the_scroll_is_not_lost(server, render, act):
    server.serve("/away", "<p>Elsewhere</p>")
    result = render(url := server.serve("/", feed(f"add(); inView(end, () => {{ {act} }})")))
    assert entries(result) == [0, 1, 2]
    assert PARAGRAPHS[0] in result["content"]
    assert result["metadata"]["final_url"] == url


def test_a_page_that_gets_away_while_it_is_scrolled_is_read_again(server, render):
    server.serve("/away", ARTICLE)
    leave = f"<script>onmessage = () => top.location = `{server.origin}/away`</script>"
    body = f'<iframe sandbox="allow-scripts allow-top-navigation" srcdoc="{leave}"></iframe>'
    script = "add(); inView(end, () => frames[0].postMessage(0, '*') || setTimeout(add, 2000))"
    url = server.serve("/", feed(script, f'{body}<div id="list"></div><div id="end"></div>'))
    result = render(url)
    assert_cut_short(result, "the page went elsewhere")
    assert (len(entries(result)), result["metadata"]["final_url"]) == (3, url)


def test_clocks_spinners_and_hidden_text_are_not_kept(server, render):
    script = """let ticks = 0;
        setInterval(() => clock.textContent = `It is ${ticks++} past noon`, 20);
        inView(end, () => {
          document.querySelectorAll('.x, .spinner').forEach((e) => e.remove()); more() })"""
    body = (
        '<p id="clock"></p><div id="list"></div><p class="spinner">Hauling in the nets</p>'
        f'<div class="x">{CONTENT.replace("wall", "smugglers")}</div><div id="end"></div>'
    )
    css = "#list p { height: 900px } .x { display: none }"
    result = render(server.serve("/", feed(MORE + script, body, css)), selector="article")
    assert_whole(result, 9)
    assert result["content"].count("past noon") == 1
    assert "Hauling" not in result["content"]
    assert "smugglers" not in result["content"]


def test_a_short_lazy_page_is_read_through_the_default_chain(server):
    page = feed("inView(end, () => shown < 6 && fetch('/more').then(() => add()))")
    url = server.serve("/", page)
    result = Fetch(cdp_endpoint="local", allow_private=True).fetch_content(url)
    assert_whole(result, 6)
    assert "explored" not in result["metadata"]


def test_a_first_load_that_fails_is_reported(server, render):
    server.serve("/more", "no", 500)
    url = server.serve("/", feed("add(); inView(end, () => fetch('/more'))"))
    assert_cut_short(render(url), "a request for more of the page failed (HTTP 500)")
