import pytest
import turbohtml

from pagewell import Extraction, Fetch
from pagewell.cli.explain.explanation import Recorder
from pagewell.cli.explain.report import html_report
from pagewell.cli.explain.summary import summary
from tests.support.cli import EXAMPLE, pagewell
from tests.support.pages import ARTICLE, PARAGRAPHS, article
from tests.support.plugins import plugin


def explained(html, *plugins, config=None, **keywords):
    recorder = Recorder()
    fetcher = Fetch(plugins=[recorder, *plugins], config=config)
    return recorder.explain("page", fetcher.extract_content(html, "https://a.example/", **keywords))


def fates(explanation):
    return [(block.text, block.kept) for block in explanation.page.blocks()]


def test_the_summary_gives_stages_hosts_and_what_was_kept_and_dropped(server, start_server):
    url = server.redirect("/", start_server("127.0.0.2").serve("/", ARTICLE))
    done = pagewell("explain", url, "--allow-private")
    stages, kept, dropped = done.stdout.replace("\nDropped", "\nKept").split("\nKept")
    assert ["fetch", "http", "ok"] in [line.split()[:3] for line in stages.splitlines()]
    assert "Hosts contacted: 127.0.0.1, 127.0.0.2" in stages
    assert "The harbour wall" in kept
    assert "footer\n" in dropped
    assert "Printed on the quay" in dropped


def test_a_failure_is_explained_too(server):
    done = pagewell("explain", server.serve("/", status=401), "--allow-private")
    assert (done.returncode, done.stderr) == (1, "")
    assert "Failed: HTTP 401" in done.stdout
    assert "Hosts contacted: 127.0.0.1" in done.stdout


def test_the_same_words_are_told_apart_by_where_they_stand():
    contents = "<nav><ul><li>Stones</li><li>Boats</li></ul></nav>"
    body = f"<h2>Stones</h2><p>{PARAGRAPHS[1]}</p><div class=ad>Buy</div>"
    body += f"<h2>Boats</h2><div>Share</div><p>{PARAGRAPHS[2]}</p>"
    explanation = explained(
        f"{contents}<p>Intro</p><p>More</p><main>{body}</main>", selector="main > h2, main > p"
    )
    assert [kept for _, kept in fates(explanation)] == [False] * 4 + [
        True,
        True,
        False,
        True,
        False,
        True,
    ]


def test_any_extractors_choice_is_shown_and_what_a_rule_removed_is_dropped():
    retyper = plugin("retyper", extract=lambda: Extraction(text=PARAGRAPHS[1]))
    assert [text for text, kept in fates(explained(ARTICLE, retyper)) if kept] == [PARAGRAPHS[1]]
    config = {
        "plugins": {"rules": {"sites": [{"match": "a.example", "remove": "p:nth-of-type(3)"}]}}
    }
    assert (PARAGRAPHS[2], False) in fates(explained(ARTICLE, config=config))


def test_a_menu_item_is_not_kept_because_its_word_occurs_in_the_content():
    cards = "".join(
        f"<div><a href=/{n}>Desk</a><a href=/x>with free parts</a> no. {n}</div>" for n in range(9)
    )
    html = f"<nav><p>Shop</p><p>Parts</p><p>Help</p><p>Bag</p><p>Us</p></nav><main>{cards}</main>"
    assert [kept for _, kept in fates(explained(html, selector="main"))] == [False] * 5 + [True] * 9


def test_selectors_prefer_what_names_an_element_to_hashes_and_utility_classes():
    explanation = explained(article(extra='<p class="jVDdfN mb-4" data-testid="price">£4</p>'))
    price = next(block for block in explanation.page.blocks() if block.text == "£4")
    assert explanation.selectors.unique(price.element) == "[data-testid=price]"


AWKWARD = (
    '<div id="a:b" class="md:flex 2col"><o:p><p>One</p><p>Two</p></o:p>loose<p id=x>Three</p></div>'
    "<div><p id=x>Four</p><span><p>Five</p></span></div>"
)


@pytest.mark.parametrize(
    "html", [EXAMPLE.read_text("utf-8"), article(extra=AWKWARD)], ids=["tidy", "awkward"]
)
def test_each_selector_in_the_report_picks_out_its_block(html):
    blocks = turbohtml.parse(html_report(explained(html))).select(".block")
    assert len(blocks) > 10
    for block in blocks:
        count = []
        selector = block.select_one("code").text
        counter = plugin(
            "counter",
            priority=0,
            extract=lambda page, s=selector, c=count: c.append(len(page.dom.select(s))),
        )
        result = Fetch(plugins=[counter]).extract_content(html, selector=selector, format="text")
        assert (result["strategy"], count) == ("rules", [1])
        assert block.select_one("p").text.split()[0] in result["content"]


def test_the_report_is_inert():
    hostile = "&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt; "
    hostile += '<img src="//a.example/t.png" onerror=x> <a href="//a.example">link</a>'
    html = article("&lt;img src=x&gt;", [f"{text} {hostile}" for text in PARAGRAPHS])
    report = turbohtml.parse(html_report(explained(html, format="html")))
    assert "<script>alert(1)</script>" in report.text
    assert report.select("script, img, a, link, iframe, form, [src], [href], [onerror]") == []
    assert "default-src 'none'" in report.select_one("meta[http-equiv]").attr("content")


def test_a_report_replaces_a_report_but_no_other_file(tmp_path):
    report, page = tmp_path / "report.html", tmp_path / "page.html"
    page.write_text(ARTICLE)
    assert [pagewell("explain", page, "--html", report).returncode for _ in "12"] == [0, 0]
    assert pagewell("explain", page, "--html", page).returncode == 2
    assert page.read_text() == ARTICLE


def test_each_editors_changes_are_shown():
    def edit_dom(dom):
        dom.select_one("footer").text = "Signed by the clerk"
        dom.select_one("h1").attrs["lang"] = "en"

    extra = '<script>let unread = 1</script><div class="secret" hidden>A <b>hidden</b> order</div>'
    html = ARTICLE.replace("</article>", f"{extra}<xmp>x = 1</xmp></article>")
    explanation = explained(html, plugin("mine", edit_dom=edit_dom))
    edits = {edit.plugin: edit for edit in explanation.edits}
    assert list(edits) == ["assembly", "visible", "code", "mine"]
    assert (edits["assembly"].removed, edits["assembly"].tags) == ([], {"script": -1})
    assert edits["visible"].removed == [("A hidden order", "div.secret")]
    assert (edits["code"].removed, edits["code"].tags["pre"]) == ([], 1)
    assert (edits["mine"].added, edits["mine"].attributes) == (
        [("Signed by the clerk", "footer")],
        1,
    )
    assert "removed 14 in div.secret: A hidden order" in summary(explanation)
    assert "A hidden order" in html_report(explanation)
