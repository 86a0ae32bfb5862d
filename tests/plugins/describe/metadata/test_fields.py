import json

import pytest

from pagewell import Page

PROSE = (
    "<p>" + "The ferry crosses the sound twice a day in winter, weather permitting. " * 3 + "</p>"
)
URL = "https://www.harbournews.example/ferries/winter"


def page(head="", body="", lang="en", url=URL):
    return Page(url, f'<html lang="{lang}"><head>{head}</head><body>{body}</body></html>')


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def article(byline):
    return f"<article><h1>Winter ferry times</h1>{byline}{PROSE}</article>"


def test_what_a_page_does_not_give_is_none():
    assert set(Page(URL, "<p>Ferries</p>").metadata.values()) == {None}


def test_json_ld_graph_with_references():
    graph = [
        {"@type": "ImageObject", "author": "A Photographer", "datePublished": "2019-01-01"},
        {"@type": "WebSite", "name": "Harbour News"},
        {"@type": "Person", "@id": "#ana", "name": "Ana Ruiz"},
        {
            "@type": ["NewsArticle"],
            "headline": "Ferries &amp; tides",
            "author": [{"@id": "#ana"}, {"givenName": "Li", "familyName": "Wei"}],
            "datePublished": "2024-02-19T23:30:00-05:00",
            "dateModified": "2024-06-03",
            "description": "When they sail.",
            "inLanguage": "en_gb",
        },
    ]
    assert page(json_ld({"@graph": graph}), lang="").metadata == {
        "title": "Ferries & tides",
        "author": "Ana Ruiz; Li Wei",
        "published": "2024-02-19",
        "language": "en-GB",
        "description": "When they sail.",
        "site_name": "Harbour News",
        "modified": "2024-06-03",
        "canonical_url": None,
        "next_url": None,
    }


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("Winter ferry times | Harbour News", "Winter ferry times"),
        ("Harbour News » Winter ferry times", "Winter ferry times"),
        ("Harbour News: Winter ferry times", "Winter ferry times"),
        ("Winter ferry times - Harbour News - All the news afloat", "Winter ferry times"),
        ("Ferries: a ten-week trial - and why it failed", None),
        ("Oban – Mull in an hour", None),
        ("Harbour News", None),
        ("冬季渡轮时刻表_Harbour News", "冬季渡轮时刻表"),
    ],
)
def test_title_loses_the_site_name_and_nothing_else(stated, title):
    assert page(f"<title>{stated}</title>").metadata["title"] == (title or stated)


def test_headline_settles_which_part_is_the_title():
    found = page("<title>Winter ferry times - The Gazette</title>", article(""), url=None)
    assert found.metadata["title"] == "Winter ferry times"


def test_kicker_inside_the_heading_is_not_part_of_the_title():
    body = "<h1><span>Transport</span> <span>Winter ferry times</span></h1>"
    assert (
        page(meta("og:title", "Winter ferry times"), body).metadata["title"] == "Winter ferry times"
    )


@pytest.mark.parametrize(
    ("stated", "body", "title"),
    [
        (
            "tide::gauge - Rust",
            '<h1>Module <a href="../index.html">tide</a>::<a href="#">gauge</a></h1>',
            "Module tide::gauge",
        ),
        (
            "ebb.io — I/O — Harbour 3 manual",
            '<h1><a href="#ebb">ebb.io</a> — I/O<a href="#ebb">Permalink</a></h1>',
            "ebb.io — I/O",
        ),
        ("Tides - The Harbour Book", "<h1>The Harbour Book</h1><h1>Tides</h1>", "Tides"),
        ("Tides - The Harbour Book", "<h1>The Harbour Book</h1><h2>Tides</h2>", "Tides"),
        (
            "Gauge (Harbour Tools 3.1 API)",
            "<main><h1>Interface Gauge&lt;T, U extends Reading&gt;</h1></main>",
            "Interface Gauge<T, U extends Reading>",
        ),
        (
            "Pair (Harbour Tools 3.1 API)",
            "<main><h1>Class Pair&lt;L,R&gt;</h1><h3>Pair</h3></main>",
            "Class Pair<L,R>",
        ),
        ("Ebb (Harbour manual)", "<h3>4.2 Ebb</h3><h4>Notes</h4>", "4.2 Ebb"),
        (
            "Harbour: The Gauge class",
            '<div class="headertitle"><div class="title">The Gauge class'
            '<div class="ingroups">Core</div></div></div><h1>The Gauge constructors</h1>',
            "The Gauge class",
        ),
        ("渡轮停航_本地_青禾网", '<div class="art_tit">渡轮停航</div>', "渡轮停航"),
    ],
)
def test_the_title_is_the_pages_own_heading(stated, body, title):
    found = page(f"<title>{stated}</title>", body + PROSE)
    assert (found.metadata["title"], found.headline) == (title, title)


def test_a_pages_title_stated_as_the_sites_name_is_still_the_title():
    head = "<title>Winter ferry times | Harbour News</title>"
    found = page(head + meta("og:site_name", "Winter ferry times"), article("")).metadata
    assert (found["title"], found["site_name"]) == ("Winter ferry times", "Harbour News")


@pytest.mark.parametrize(
    ("href", "url", "canonical"),
    [
        ("/ferries#top", URL, "https://www.harbournews.example/ferries"),
        (" HTTPS://Other.example/é ", None, "https://other.example/%C3%A9"),
        ("winter", "https://me:secret@a.example/x/y", "https://a.example/x/winter"),
        ("https://me:secret@b.example/", URL, "https://b.example/"),
        ("/ferries", None, None),
        ("javascript:alert(1)", URL, None),
        ("file:///etc/hosts", URL, None),
        ("https://[", URL, None),
        ("", URL, None),
    ],
)
def test_canonical_url(href, url, canonical):
    found = page(f'<link rel="Canonical" href="{href}">', url=url)
    assert found.metadata["canonical_url"] == canonical


def test_canonical_url_follows_the_base():
    found = page('<base href="/en/"><link rel="canonical" href="winter">')
    assert found.metadata["canonical_url"] == "https://www.harbournews.example/en/winter"


def test_canonical_url_in_a_header():
    headers = {"Link": '</a.css>; rel=preload, </winter>; rel="canonical"'}
    found = Page(URL, "Ferries", "text/plain", headers=headers)
    assert found.metadata["canonical_url"] == "https://www.harbournews.example/winter"


def test_an_icons_title_is_not_the_pages():
    assert page(body="<svg><title>Search</title></svg>").metadata["title"] is None


@pytest.mark.parametrize(
    ("body", "headline"),
    [
        (
            '<h1>Winter\n ferry times<a class="headerlink" href="#w">¶</a></h1>',
            "Winter ferry times",
        ),
        ('<h1><a href="#w">Winter ferry times</a></h1>', "Winter ferry times"),
        ("<h1>Winter<br>ferry times</h1>", "Winter ferry times"),
        ("<h1>Learning C#</h1>", "Learning C#"),
        ('<h1><a href="/">Gazette</a></h1><h2>Winter ferry times</h2>', "Winter ferry times"),
        ('<h1 class="logo">Gazette</h1><main><h1>When to sail</h1></main>', "When to sail"),
        ('<h1 class="site-title">Gazette</h1><h2>Archive</h2>', None),
        ("<header><h1>Gazette</h1><nav>Home</nav></header>", None),
        ("<aside><h1>Most read</h1></aside>", None),
        ("", None),
    ],
)
def test_headline(body, headline):
    assert page("<title>Winter ferry times</title>", body + PROSE).headline == headline


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("<p>By Ana Ruiz and Li Wei | 3 May 2024</p>", "Ana Ruiz; Li Wei"),
        ("<p>3. Mai 2024 von Jan van der Berg</p>", "Jan van der Berg"),
        ("<p>Posted by Ana Ruiz on May 3, 2024</p>", "Ana Ruiz"),
        ('<p class="byline">By Ana Ruiz, Transport Editor</p>', "Ana Ruiz"),
        ('<a rel="author" href="/u/7">spokeshave</a>', "spokeshave"),
        ("<p>作者：李伟</p>", "李伟"),
        ("<p>2024-05-03 08:30 来源：青禾日报 作者：李伟 责任编辑：何静</p>", "李伟"),
        ("<p>本报记者 王海文 方 明 2024年05月03日</p>", "王海文; 方明"),
        ("<p>青禾日报讯（记者 李伟、周明远）渡轮将于十一月起每天开行两班。</p>", "李伟; 周明远"),
        ("<p>渡轮驶离码头。 新华社记者 李伟 摄</p>", None),
        ("<p>记者从港务局了解到，渡轮每天开行两班。</p>", None),
        ("<p>2024年5月3日 取材・文／山田 花子</p>", "山田 花子"),
        ("<p>입력 2024.05.03 10:00 김하늘 기자</p>", "김하늘"),
        ("<dl><dt>Author:</dt><dd>Ana Ruiz</dd></dl>", "Ana Ruiz"),
        ("<p>By Ana Ruiz December 2, 2024</p>", "Ana Ruiz"),
        ("<p>Transport By Ana Ruiz 3 May 2024</p>", "Ana Ruiz"),
        ("<h2>Mooring Step By Step</h2>", None),
        ("<p>03.05.2024 - Ana Ruiz</p>", "Ana Ruiz"),
        ("<p>3 May 2024 | Company News</p>", None),
        (PROSE * 20 + "<p><b>Text:</b> Ana Ruiz</p>", "Ana Ruiz"),
        ('<p>Thread starter <a href="/members/spokeshave.7/">spokeshave</a></p>', "spokeshave"),
        ('<p>last post by <a href="/members/spokeshave.7/">spokeshave</a></p>', None),
        ("<blockquote><p>By Tom Reader</p></blockquote>", None),
        ('<p class="byline">August 3, 2024</p>', None),
        ("<p>By the time you read this, it will have sailed</p>", None),
        ('<ol class="comments"><li><b class="author">Tom Reader</b></ol>', None),
        ("<figure><figcaption>Photo by Sam Lens</figcaption></figure>", None),
    ],
)
def test_visible_author(byline, author):
    assert page(body=article(byline)).metadata["author"] == author


@pytest.mark.parametrize(
    ("stated", "author"),
    [
        ("Ruiz, Ana", "Ruiz, Ana"),
        ("Black &amp; White", "Black & White"),
        ("Office for National Statistics", "Office for National Statistics"),
        ("https://social.example/ana", None),
        ("admin", None),
        ("{{ author }}", None),
    ],
)
def test_stated_author(stated, author):
    assert page(meta("author", stated)).metadata["author"] == author


def test_a_person_is_preferred_to_the_site():
    found = page(meta("author", "Harbour News"), article("<p>By Ana Ruiz</p>"))
    assert found.metadata["author"] == "Ana Ruiz"


@pytest.mark.parametrize(
    ("lang", "written", "day"),
    [
        ("en", "May 3rd, 2024", "2024-05-03"),
        ("en", "Updated 9 June 2024, first published 3 May 2024", "2024-05-03"),
        ("de", "Freitag, 3. März 2023, 10:15 Uhr", "2023-03-03"),
        ("de", "03.05.24", "2024-05-03"),
        ("fr", "le 1er août 2024", "2024-08-01"),
        ("es", "3 de mayo de 2024", "2024-05-03"),
        ("ru", "3 мая 2024 г.", "2024-05-03"),
        ("ja", "2024年5月3日", "2024-05-03"),
        ("ko", "2024. 5. 3.", "2024-05-03"),
        ("en-US", "05/03/2024", "2024-05-03"),
        ("en-GB", "03/05/2024", "2024-05-03"),
        ("en", "03/05/2024", None),
        ("en", "Last updated: 9 June 2024", None),
        ("en", "Version 3.11.12", None),
        ("en", "31 February 2024", None),
        ("en", "3 May 2999", None),
        ("en", "May 2024", None),
    ],
)
def test_visible_date(lang, written, day):
    assert page(body=article(f"<p>{written}</p>"), lang=lang).metadata["published"] == day


@pytest.mark.parametrize(
    ("stated", "day"),
    [
        ("Fri, 03 May 2024 10:00:00 GMT", "2024-05-03"),
        ("Fri May 03 10:00:00 UTC 2024", "2024-05-03"),
        ("20240503", "2024-05-03"),
        ("1714730400", "2024-05-03"),
        ("1970-01-01T00:00:00Z", None),
        ("0000-00-00", None),
    ],
)
def test_stated_date(stated, day):
    assert page(meta("article:published_time", stated)).metadata["published"] == day


def test_the_address_gives_the_publishers_own_day():
    head = meta("article:published_time", "2024-05-04T02:00:00Z")
    found = page(head, url="https://example.com/2024/05/03/ferries")
    assert found.metadata["published"] == "2024-05-03"


def test_an_update_is_not_a_publication():
    found = page(meta("article:modified_time", "2024-06-03")).metadata
    assert (found["published"], found["modified"]) == (None, "2024-06-03")


@pytest.mark.parametrize(
    ("markup", "published", "modified"),
    [
        ("<p>Published 3 May 2024, updated 9 June 2024</p>", "2024-05-03", "2024-06-09"),
        ("<div>Last updated on:</div><div>June 9, 2024</div>", None, "2024-06-09"),
        (PROSE * 20 + "<footer>Last updated on Jun 09, 2024.</footer>", None, "2024-06-09"),
        ("<p>Published 3 May 2024</p><p>Updated 1 May 2024</p>", "2024-05-03", None),
        ("<p>입력 2024.05.03 10:00 수정 2024.06.09 11:00</p>", "2024-05-03", "2024-06-09"),
        ("<p>Received 1 March 2024; Accepted 2 April 2024</p>", None, None),
        ("<p>收稿日期：2024-03-01 发布日期：2024-05-03</p>", "2024-05-03", None),
        (
            "<dl><dt>Received</dt><dd><time>1 March 2024</time></dd>"
            "<dt>Available online</dt><dd><time>3 May 2024</time></dd></dl>",
            "2024-05-03",
            None,
        ),
        ("<blockquote><p>Posted on 2 August 2021</p></blockquote>", None, None),
        (
            '<div class="embed-post"><p>Ahoy</p><time>2 August 2021</time></div><p>3 May 2024</p>',
            "2024-05-03",
            None,
        ),
    ],
    ids=range(10),
)
def test_each_date_is_read_by_its_label(markup, published, modified):
    found = page(body=article(markup)).metadata
    assert (found["published"], found["modified"]) == (published, modified)


def test_a_home_page_does_not_take_its_lead_storys_author_or_date():
    found = page(body=article("<p>By Ana Ruiz, 3 May 2024</p>"), url="https://example.com/")
    assert (found.metadata["author"], found.metadata["published"]) == (None, None)


def test_an_index_does_not_take_its_first_entrys_author_or_date():
    entry = (
        f'<div class="card"><h2><a href="/a">A story</a></h2>{PROSE}'
        '<span class="author">Ana Ruiz</span> <time datetime="2024-05-03">3 May 2024</time></div>'
    )
    found = page(body=f"<main><h1>Latest stories</h1>{entry * 4}</main>").metadata
    assert (found["author"], found["published"]) == (None, None)


@pytest.mark.parametrize(
    ("declared", "tag"),
    [("PT_br", "pt-BR"), ("zh-hant-tw", "zh-Hant-TW"), ("{{lang}}", None), ("und", None)],
)
def test_language(declared, tag):
    assert page(lang=declared).metadata["language"] == tag
