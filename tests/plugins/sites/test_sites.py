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
        "# Kiln",
        "pots/kiln · 1.2k stars",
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
