import json

import httpx
import pytest

from pagewell import Fetch
from pagewell.reading import Document
from pagewell.testing import SavedSite, run_extractor
from pagewell_plugins.sites.github import GitHub
from pagewell_plugins.sites.hacker_news import HackerNews
from pagewell_plugins.sites.reddit import Reddit
from pagewell_plugins.sites.youtube import YouTube
from tests.support.pages import article

REPOSITORY = "https://github.com/pots/kiln"
STORY = "https://news.ycombinator.com/item?id=1"
THREAD = "https://www.reddit.com/r/pots/comments/1a/kiln/"
VIDEO = "https://www.youtube.com/watch?v=1"
DOCS = "https://docs.google.com"
CODE = "".join(f"line_{n} = {n}\n" for n in range(1, 31))


def read(html, url, **options):
    return Fetch().extract_content(html, url, **options)


def lines_of(result):
    return [line for line in result["content"].splitlines() if line]


def fetch(url, pages, **options):
    fetcher = Fetch(allow_private=True, transport=SavedSite(pages))
    return fetcher.fetch_content(url, **options)


@pytest.mark.parametrize(
    ("url", "source"),
    [
        (f"{REPOSITORY}/blob/main/a/b.py?plain=1", f"{REPOSITORY}/raw/main/a/b.py"),
        ("https://git.example/a/b/c/-/blob/v1/d.py", "https://git.example/a/b/c/-/raw/v1/d.py"),
        (
            f"{DOCS}/document/u/0/d/0123456789/edit?usp=sharing",
            f"{DOCS}/document/d/0123456789/export?format=html",
        ),
        (
            f"{DOCS}/presentation/d/0123456789",
            f"{DOCS}/presentation/d/0123456789/export?format=txt",
        ),
        (
            f"{DOCS}/spreadsheets/d/0123456789/edit?gid=7#gid=7",
            f"{DOCS}/spreadsheets/d/0123456789/export?format=csv&gid=7",
        ),
    ],
)
def test_a_file_is_read_from_its_source(url, source):
    assert fetch(url, {source: httpx.Response(200, text=CODE)})["content"].strip() == CODE.strip()


@pytest.mark.parametrize(
    ("fragment", "lines"), [("L10-L12", [10, 11, 12]), ("L1", [1]), ("L4-5", [4, 5])]
)
def test_a_fragment_names_the_lines_of_a_file(fragment, lines):
    pages = {f"{REPOSITORY}/raw/main/b.py": httpx.Response(200, text=f"\n{CODE[11:]}")}
    document = Document(fetch(f"{REPOSITORY}/blob/main/b.py#{fragment}", pages))
    wanted = [f"line_{n} = {n}" if n > 1 else "" for n in lines]
    assert document.section(f"#{fragment}").text.splitlines() == wanted
    assert document.locate("#L99") is None


def test_the_page_is_read_if_its_source_fails_or_a_selector_is_given():
    url, raw = f"{REPOSITORY}/blob/main/b.py", f"{REPOSITORY}/raw/main/b.py"
    assert fetch(url, {url: article()})["strategy"] == "learned"
    pages = {url: article(), raw: httpx.Response(200, text=CODE)}
    assert fetch(url, pages, selector="p")["strategy"] == "rules"


@pytest.mark.parametrize(
    ("plugin", "url"),
    [
        (GitHub, REPOSITORY),
        (GitHub, f"{REPOSITORY}/pull/4"),
        (HackerNews, STORY),
        (Reddit, THREAD),
        (YouTube, VIDEO),
    ],
)
def test_a_plugin_declines_markup_that_it_does_not_know(plugin, url):
    assert run_extractor(plugin, article(), url) is None


def test_a_repository_has_its_facts_readme_and_files():
    html = """<span id="repo-stars-counter-star">1.2k</span><button>Fork</button>
        <div class="react-directory-row"><a class="Link--primary" href="/k/a.py">a.py</a></div>
        <article class="markdown-body"><h1>Kiln</h1><p>It fires pots.</p></article>"""
    assert lines_of(read(html, REPOSITORY)) == [
        "# pots/kiln",
        "1.2k stars",
        "# Kiln",
        "It fires pots.",
        "## Files",
        "- [a.py](https://github.com/k/a.py)",
    ]
    assert read(html, REPOSITORY, selector="article")["strategy"] == "rules"


def test_a_pull_request_has_its_state_and_each_comment():
    comment = """<div class="{}" id="c-{who}"><a class="author">{who}</a>
        <relative-time>May 2, 2025</relative-time><div class="comment-body">{}</div></div>"""
    html = (
        '<h1>Cool slowly</h1><span class="State">Merged</span>'
        + comment.format("timeline-comment", "<h1>Why</h1>It cracks.", who="ash")
        + comment.format("review-comment", "Agreed.", who="bo")
        + '<button class="ajax-pagination-btn">Load more</button>'
    )
    result = read(html, f"{REPOSITORY}/pull/4")
    assert lines_of(result)[1:] == [
        "## ash · May 2, 2025 · Merged",
        "### Why",
        "It cracks.",
        "## bo · May 2, 2025",
        "Agreed.",
    ]
    assert result["metadata"]["missing_replies"] == {"held": 1, "stated": None}


def test_an_issue_as_served_has_its_comments_from_its_data():
    node = {"bodyHTML": "<p>Agreed.</p>", "createdAt": "2025-05-03T10:00Z", "databaseId": 7}
    edges = [{"node": {**node, "author": {"login": "bo"}}}, {"node": {"__typename": "Event"}}]
    issue = {"frontTimelineItems": {"totalCount": 2, "edges": edges}}
    query = {"result": {"data": {"repository": {"issue": issue}}}}
    data = json.dumps({"payload": {"preloadedQueries": [query]}})
    html = f"""<div data-testid="issue-body"><a data-testid="issue-body-header-author">ash</a>
        <div class="markdown-body">It cracks.</div></div><script type="application/json"
        data-target="react-app.embeddedData">{data}
        </script>"""
    result = read(html, f"{REPOSITORY}/issues/4")
    assert lines_of(result) == ["## ash", "It cracks.", "## bo · 2025-05-03", "Agreed."]
    assert result["strategy"] == "github"


def test_hacker_news_has_its_title_link_and_nesting():
    row = """<tr class="comtr"><td class="ind"><img width="{}"></td><td><a class="hnuser">{}</a>
        <span class="age" title="2025-01-15T10:00">1 hour ago</span><div class="comment">
        <div class="commtext">Hot.</div><div class="reply"><a href="r">reply</a></div>
        </div></td></tr>"""
    rows = "".join(row.format(*each) for each in [(0, "bo"), (40, "cy"), (80, "di"), (40, "ed")])
    html = f"""<table class="fatitem"><tr><td class="titleline">
        <a href="https://pots.example/k">A kiln</a>
        </td><td class="subtext"><span class="score">9 points</span> <a class="hnuser">ash</a>
        <a>12&nbsp;comments</a></td></tr></table><table>{rows}</table>"""
    result = read(html, STORY)
    assert [line for line in lines_of(result) if line != "Hot."] == [
        "# A kiln",
        "## ash · score 9",
        "<https://pots.example/k>",
        "## bo · 2025-01-15",
        "### cy · 2025-01-15 · reply to bo",
        "#### di · 2025-01-15 · reply to cy",
        "### ed · 2025-01-15 · reply to bo",
    ]
    assert result["metadata"]["missing_replies"] == {"held": 4, "stated": 12}


@pytest.mark.parametrize(
    "html",
    [
        """<shreddit-post post-title="A kiln" author="ash" score="9" comment-count="5">
        <div slot="text-body">It stalls.</div></shreddit-post><shreddit-comment author="bo">
        <shreddit-comment author="cy"><div slot="comment">Rewire it.</div></shreddit-comment>
        </shreddit-comment>""",
        """<div class="content"><div class="thing link" data-author="ash" data-comments-count="5">
        <div><div class="score unvoted">9</div></div><a class="title">A kiln</a>
        <div class="usertext-body">It stalls.</div></div>
        <div class="thing comment" data-author="bo">
        <div class="child"><div class="thing comment" data-author="cy">
        <div class="usertext-body">Rewire it.</div></div></div></div></div>""",
    ],
)
def test_reddit_has_its_tree_and_says_what_is_missing(html):
    result = read(html, THREAD)
    assert lines_of(result) == [
        "# A kiln",
        "## ash · score 9",
        "It stalls.",
        "## bo",
        "### cy · reply to bo",
        "Rewire it.",
    ]
    assert result["metadata"]["missing_replies"] == {"held": 2, "stated": 5}


def test_a_video_has_its_description_as_text():
    video = {"title": "A kiln", "author": "Pots", "shortDescription": "One <b>\n\n# Two"}
    html = f"<script>var ytInitialPlayerResponse = {json.dumps({'videoDetails': video})};</script>"
    result = read(html, VIDEO, format="text")
    assert lines_of(result) == ["A kiln", "Pots", "One <b>", "# Two"]
    assert (result["quality"], result["metadata"]["author"]) == ("high", "Pots")


def hacker_news(title, under="", rows=""):
    return f"""<center><table id="hnmain"><tr><td><span class="pagetop"><a href="news">Hacker News
        </a></span></td></tr><tr><td><table class="fatitem"><tr class="athing" id="1">
        <td class="title"><span class="rank"></span></td><td class="votelinks"></td>
        <td class="title">{title}</td></tr><tr><td colspan="2"></td><td class="subtext">
        <span class="score">1 point</span> by <a href="user?id=ash" class="hnuser">ash</a>
        <span class="age" title="2025-01-15T10:00:00 1736935200"><a href="item?id=1">1 hour ago</a>
        </span> | <a href="hide?id=1">hide</a> | <a href="item?id=1">discuss</a></td></tr>
        <tr><td colspan="2"></td><td>{under}</td></tr><tr><td colspan="2"></td><td>
        <form action="comment"><textarea></textarea><a href="formatdoc">help</a></form></td></tr>
        </table><table class="comment-tree">{rows}</table></td></tr></table></center>"""


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ('<span class="titleline"><a href="item?id=1">{}</a></span>', '<div class="toptext">{}'),
        ('<a href="item?id=1" class="storylink">{}</a>', "{}"),
        ('<a href="item?id=1" class="titlelink">{}</a>', "{}"),
    ],
)
def test_a_question_on_hacker_news_has_its_text(title, text):
    html = hacker_news(title.format("Ask HN: Which kiln?"), text.format("Mine stalls.<p>Why?"))
    assert lines_of(read(html, STORY)) == [
        "# Ask HN: Which kiln?",
        "## ash · 2025-01-15 · score 1",
        "Mine stalls.",
        "Why?",
    ]


def test_a_poll_on_hacker_news_has_its_options():
    option = """<tr class="athing"><td class="comment">{}</td></tr>
        <tr><td class="default"><span class="comhead"><span class="score">{} points</span></td>"""
    options = f"<table>{option.format('Gas', 7)}{option.format('Wood', 3)}</table>"
    html = hacker_news('<a href="item?id=1" class="storylink">Poll</a>', options)
    assert "Gas 7 points Wood 3 points" in " ".join(
        read(html, STORY, format="text")["content"].split()
    )


def test_dead_and_flagged_comments_keep_their_place_and_no_chunk_mixes_two():
    row = """<tr class="athing comtr" id="{0}"><td><table><tr><td class="ind" indent="{0}">
        <img src="s.gif" height="1" width="{1}"></td><td class="votelinks"></td><td class="default">
        <div><span class="comhead"><a class="hnuser">user{0}</a> <span class="age">1 hour ago</span>
        {2} <span class="navs"> | <a href="#1">parent</a></span></span></div><br>
        <div class="comment">{3}</div></td></tr></table></td></tr>"""
    text = '<div class="commtext c00">Said {}.<p><pre><code>  x</code></pre></div>'.format
    parts = [("[dead]", text(0)), ("", "[flagged]"), *(("", text(n)) for n in range(2, 7))]
    rows = "".join(row.format(n, 40 * n, *each) for n, each in enumerate(parts))
    rows += '<tr><td><a href="item?id=1&p=2" class="morelink" rel="next">More</a></td></tr>'
    result = read(hacker_news('<a href="//a.example" class="storylink">Kiln</a>', "", rows), STORY)
    lines = lines_of(result)
    assert "## user0 · 1 hour ago · dead" in lines
    assert "flagged" in lines[lines.index("### user1 · 1 hour ago · reply to user0") + 1]
    assert "##### user6 · 1 hour ago · reply to user5" in lines
    assert result["metadata"]["missing_replies"] == {"held": 7, "stated": None}
    document = Document(result)
    assert [chunk["text"].count("Said") for chunk in document.chunks()] == [0, 1, 0, 1, 1, 1, 1, 1]
    assert "Said 6" in document.section("user6").text


def test_a_review_comment_names_its_file_and_the_reply_form_is_no_post():
    comment = """<div class="{}"><h3><strong><a class="author">{}</a></strong> commented
        <relative-time datetime="2021-05-02T10:00:00Z">last week</relative-time></h3><table><tr>
        <td class="comment-body markdown-body"><p>{}</p></td></tr></table></div>""".format
    html = f"""<h1>Cool slowly</h1><span class="State State--closed">Closed</span>
        {comment("timeline-comment", "ash", "It cracks.")}
        <details open class="review-thread-component"><summary><a href="/f">src/kiln.py</a>
        </summary>{comment("review-comment", "bo", "Too fast.")}</details>
        <div class="timeline-comment"><div class="comment-body markdown-body js-preview-body">
        Nothing to preview</div></div>"""
    assert lines_of(read(html, f"{REPOSITORY}/pull/4#issuecomment-1"))[1:] == [
        "## ash · 2021-05-02 · Closed",
        "It cracks.",
        "## bo · 2021-05-02 · on src/kiln.py",
        "Too fast.",
    ]


@pytest.mark.parametrize(("total", "is_missing"), [(2, False), (90, True)])
def test_an_issue_that_is_only_data_has_each_comment_once(total, is_missing):
    def item(n, author):
        return {"bodyHTML": f"<p>Text {n}.</p>", "databaseId": n, "author": author}

    edges = [{"node": item(1, None)}, {"node": item(2, {"login": "bo"})}]
    issue = {
        **item(0, {"login": "ash"}),
        "frontTimelineItems": {"totalCount": total, "edges": edges},
        "backTimelineItems": {"edges": edges[1:]},
    }
    results = [{"viewer": None}, {"repository": {"issue": issue}}]
    data = {"payload": {"preloadedQueries": [{"result": {"data": each}} for each in results]}}
    script = '<script type="application/json" data-target="react-app.embeddedData">'
    result = read(f"<div></div>{script}{json.dumps(data)}</script>", f"{REPOSITORY}/issues/4")
    assert lines_of(result) == ["## ash", "Text 0.", "## ghost", "Text 1.", "## bo", "Text 2."]
    assert ("missing_replies" in result["metadata"]) == is_missing


def test_old_reddit_gives_a_deleted_comment_nothing_of_its_reply():
    html = """<div class="side"><div class="usertext-body">Rules</div></div><div class="content">
        <div class="thing link" data-author="ash" data-url="https://pots.example/k">
        <div class="midcol"><div class="score unvoted">•</div></div>
        <a class="title">A kiln</a></div>
        <div class="thing deleted comment"><div class="entry"><em>[deleted]</em></div>
        <div class="child"><div class="thing comment" data-author="cy"><div class="entry">
        <span class="score likes">1 point</span><span class="score unvoted">0 points</span>
        <time datetime="2025-05-02T10:00">now</time><div class="usertext-body">Rewire it.</div>
        </div></div><span class="morecomments"><a>load more comments</a></span></div></div></div>"""
    result = read(html, THREAD)
    assert lines_of(result)[1:] == [
        "## ash",
        "<https://pots.example/k>",
        "## \\[deleted\\]",
        "### cy · 2025-05-02 · score 0 · reply to \\[deleted\\]",
        "Rewire it.",
    ]
    assert result["metadata"]["missing_replies"] == {"held": 2, "stated": None}


def test_a_quoted_post_on_x_is_under_its_own_writer():
    name = '<div data-testid="User-Name"><div>{0}</div><div>@{0}</div></div>'.format
    html = f"""<h2>Trending</h2><article data-testid="tweet">{name("Ash")}
        <div data-testid="tweetText">Not so.</div><div role="link">{name("Bo")}<time>May 1</time>
        <div data-testid="tweetText">Kilns are cold.</div></div>
        <a><time>May 2</time></a></article>"""
    assert lines_of(read(html, "https://x.com/ash/status/1")) == [
        "## Ash · May 2",
        "Not so.",
        "## Bo · May 1 · quoted by Ash",
        "Kilns are cold.",
    ]


def test_a_post_on_bluesky_has_its_line_and_its_text():
    html = """<h1>Scripts wanted</h1><p id="bsky_display_name">Ash</p>
        <p id="bsky_post_text">It is hot.</p><p id="bsky_post_indexedat">2025-05-02T10:00Z</p>"""
    result = read(html, "https://bsky.app/profile/ash/post/1")
    assert lines_of(result) == ["## Ash · 2025-05-02", "It is hot."]


def test_a_page_of_stories_is_a_list():
    page = """<table>
      <tr class=athing><td>1.</td><td><span class=titleline><a href="https://pots.example/">Kilns</a>
        <span class=sitebit>(<span class=sitestr>pots.example</span>)</span></span></td></tr>
      <tr><td class=subtext><span class=score>12 points</span> by <a class=hnuser>wren</a>
        <span class=age title="2025-01-25T22:15:13"><a href="item?id=7">2 hours ago</a></span> |
        <a href="hide?id=7">hide</a> | <a href="item?id=7">3 comments</a></td></tr>
      <tr class=athing><td>2.</td><td><span class=titleline><a href="item?id=8">Potter wanted</a>
      </span></td></tr></table>"""
    assert lines_of(read(page, "https://news.ycombinator.com/newest")) == [
        "- [Kilns](https://pots.example/) (pots.example) · 12 points · wren · 2025-01-25"
        " · [3 comments](https://news.ycombinator.com/item?id=7)",
        "- [Potter wanted](https://news.ycombinator.com/item?id=8)",
    ]
