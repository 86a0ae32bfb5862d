"""Threads in the markup of many kinds of forum, and pages that only resemble them."""

import pytest

from pagewell import Extraction, Fetch, hookimpl
from pagewell.reading import Document, notes_on

URL = "https://forum.example/threads/812"
TITLE = "Kiln stalls at 900 degrees"
POSTS = [
    ("wren", "My kiln climbs normally to 900 degrees and then sits there for hours on end."),
    (
        "firebrick",
        "Measure the voltage at the socket while the kiln is on, and tell us the number.",
    ),
    ("slipware", "Same here."),
    ("wren", "It was the extension lead. Plugged into the wall, it got there in seven hours."),
]
ARTICLE = "".join(
    f"<p>Step {n} of a firing takes patience, since clay that heats too quickly will crack, and a "
    f"glaze that cools too quickly will craze, as potters have known for {n}00 years.</p>"
    for n in range(2, 8)
)
SIGNATURE = "Throwing pots in the rain since the last century"

SHAPES = {
    "phpBB": """<div id="p{n}" class="post has-profile bg{n}"><div class="inner">
        <dl class="postprofile"><dt>
        <a href="memberlist.php?u={who}" class="username">{who}</a></dt>
        <dd><strong>Posts:</strong> 4{n}</dd><dd>
        <strong>Joined:</strong> Mon Oct 08, 2007 1:34 am</dd>
        </dl><div class="postbody"><h3><a href="#p{n}">Re: Kiln stalls</a></h3>
        <ul class="post-buttons"><li><a href="posting.php?p={n}">Quote</a></li></ul>
        <p class="author">by <a href="memberlist.php?u={who}">{who}</a> » {date}</p>
        <div class="content">{text}</div><div class="notice">Last edited by
        <a href="memberlist.php?u=9">moderator</a> on Jan 9, 2026</div>
        <div class="signature">{signature}</div></div></div></div>""",
    "vBulletin": """<table id="post{n}" class="tborder"><tr><td class="thead">{date}</td>
        <td class="thead"><a href="showpost.php?p={n}">#{n}</a></td></tr><tr><td class="alt2">
        <div><a class="bigusername" href="member.php?u={who}">{who}</a></div>
        <div class="smallfont">Join Date: Mar 2011</div>
        <div class="smallfont">Posts: 4{n}</div></td>
        <td class="alt1"><div id="post_message_{n}">{text}</div>
        <div>__________________<br>{signature}</div></td></tr>
        <tr><td></td><td><a href="newreply.php?p={n}">Quote</a></td></tr></table>""",
    "XenForo": """<article class="message" id="post-{n}" itemscope
        itemtype="https://schema.org/Comment"><section class="message-user" itemprop="author"
        itemscope itemtype="https://schema.org/Person"><h4><a href="/members/{who}/">
        <span itemprop="name">{who}</span></a></h4><dl><dt>Joined</dt><dd>Dec 8, 2009</dd></dl>
        </section><div class="message-main"><header><time>{date}</time></header>
        <div itemprop="text">{text}</div><aside class="message-signature">{signature}</aside>
        <footer><div class="actionBar"><a href="/reply">Quote</a></div></footer></div>
        </article>""",
    "Discuz": """<div id="post_{n}"><table id="pid{n}" class="plhin"><tr><td class="pls">
        <div class="authi"><a href="space-uid-{who}.html" class="xw1">{who}</a></div>
        <dl class="pil"><dt>Posts</dt><dd>4{n}</dd></dl></td><td class="plc"><div class="pi">
        <div class="authi">
        <em id="authorposton{n}">发表于 {date}</em> <a href="f?a={n}">Quote</a></div>
        </div><div class="pct"><table><tr>
        <td class="t_f" id="postmessage_{n}">{text}</td></tr></table>
        </div></td></tr><tr><td class="plc"><div class="sign">{signature}</div></td></tr>
        </table></div>""",
    "Invision": """<article class="cPost" id="elComment_{n}"><aside class="cAuthorPane">
        <h3 class="cAuthorPane_author"><a href="/profile/{who}/">{who}</a></h3>
        <ul class="cAuthorPane_info"><li>Posts: 4{n}</li></ul></aside><div class="ipsColumn">
        <div class="ipsComment_meta">Posted <time>{date}</time></div>
        <div class="cPost_contentWrap">
        <div class="ipsType_richText">{text}</div><ul class="ipsComment_controls">
        <li><a href="#q">Quote</a></li></ul></div></div></article>""",
    "Vanilla": """<li class="Item ItemComment" id="Comment_{n}"><div class="Comment">
        <div class="Item-Header"><a class="Username" href="/profile/{who}">{who}</a>
        <span class="DateCreated"><time>{date}</time></span></div><div class="Item-Body">
        <div class="Message">{text}</div><div class="Reactions"><a href="#q">Quote</a>
        </div></div>
        </div></li>""",
    "Bugzilla": """<div id="c{n}" class="bz_comment"><div class="bz_comment_head">
        <span class="bz_comment_number"><a href="#c{n}">Comment {n}</a></span>
        <span class="bz_comment_user"><span class="vcard"><span class="fn">{who}</span>
        </span></span>
        <span class="bz_comment_time">{date}</span></div>
        <pre class="bz_comment_text">{text}</pre></div>""",
    "a mailing list": """<div class="email"><div class="email-header">
        <div class="email-author"><span class="name">{who}</span></div>
        <div class="email-date">{date}</div></div><div class="email-body">{text}</div>
        <div class="email-info"><a href="#r">Quote</a></div></div>""",
    "pairs of rows": """<tr><td><b>{who}</b> {date}</td></tr><tr><td>{text}</td></tr>""",
    "no boxes": """<h4><a href="/user/{who}">{who}</a>, {date}</h4><p>{text}</p><hr>""",
    "utility classes": """<div class="flex gap-2"><div class="text-sm"><a href="/u/{who}">{who}</a>
        <time>{date}</time></div><div class="prose">{text}</div></div>""",
}


def page_of(content, head=""):
    menu = "".join(f'<a href="/{name}">{name}</a> ' for name in ("Home", "Search", "Rules"))
    return (
        f"<html><head><title>{TITLE}</title>{head}</head><body><nav>{menu}</nav>"
        f"<main><h1>{TITLE}</h1>{content}</main><footer>Powered by Pots</footer></body></html>"
    )


def posts_in(shape, posts=POSTS):
    markup = "".join(
        SHAPES[shape].format(n=n, who=who, text=text, date=f"Feb {n}, 2025", signature=SIGNATURE)
        for n, (who, text) in enumerate(posts, 1)
    )
    return f"<table>{markup}</table>" if markup.startswith("<tr") else f"<div>{markup}</div>"


def read(content, url=URL, head="", **options):
    return Fetch().extract_content(page_of(content, head), url, **options)


def lines_of(result):
    return [line for line in result["content"].splitlines() if line.strip("-` ")]


def expected(posts=POSTS):
    pairs = ((f"## {who} · Feb {n}, 2025", text) for n, (who, text) in enumerate(posts, 1))
    return [f"# {TITLE}", *(line for pair in pairs for line in pair)]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_post_is_one_line_and_its_text(shape):
    result = read(posts_in(shape))
    assert lines_of(result) == expected()
    assert (result["strategy"], result["metadata"]["page_type"]) == ("posts", "forum")
    assert "missing_replies" not in result["metadata"]


@pytest.mark.parametrize("shape", ["phpBB", "Vanilla", "Invision"])
def test_a_thread_is_known_without_its_address(shape):
    assert lines_of(read(posts_in(shape), url=None)) == expected()


@pytest.mark.parametrize("shape", [name for name in SHAPES if name not in ("Bugzilla", "no boxes")])
def test_nothing_that_a_writer_put_in_a_post_is_lost_or_taken_for_its_byline(shape):
    rich = (
        '<blockquote><a class="username" href="/user/quoted">quoted</a> wrote on Jan 1, 2020: '
        "it glows</blockquote><h1>What I tried</h1><pre>volts = 207</pre><ul><li>ok</li></ul>"
        '<p><a href="https://sparks.example/drop">https://sparks.example/drop</a></p><p>+1</p>'
        '<img src="/curve.png" alt="curve">'
    )
    content = read(posts_in(shape, [*POSTS, ("ash", rich)]))["content"]
    last = Document(content).section("ash · Feb 5, 2025").text
    for part in ("it glows", "### What I tried", "volts = 207", "- ok", "sparks.ex", "+1", "curve"):
        assert part in last


def test_a_guest_and_a_post_of_another_shape_are_kept():
    markup = posts_in("phpBB").replace(
        '<a href="memberlist.php?u=slipware" class="username">slipware</a>',
        '<span class="username">slipware</span>',
    )
    markup = markup.replace('<a href="memberlist.php?u=slipware">slipware</a>', "slipware")
    note = "A moderator moved this topic from the section on glazes, since it is about wiring and "
    markup = markup.replace('<div id="p3"', f'<p>{note} not about chemistry.</p><div id="p3"')
    content = read(markup)["content"]
    assert "## slipware · Feb 3, 2025\n\nSame here." in content
    assert f"## Unsigned\n\n{note}" in content


def test_a_question_in_its_own_kind_of_box_opens_the_thread():
    question = (
        '<div class="Discussion"><a class="Username" href="/profile/ash">ash</a> '
        '<time>Jan 30, 2025</time><div class="Message">Why will it not get hotter?</div></div>'
    )
    lines = lines_of(
        read(f"<b>Pinned</b> <a class=name href=/>Pots</a>{question}{posts_in('Vanilla')}")
    )
    assert lines[1:4] == ["## ash · Jan 30, 2025", "Why will it not get hotter?", expected()[1]]


def test_a_line_that_mentions_a_date_stays_in_the_text():
    posts = [*POSTS, ("ash", "I rewired it on Feb 9, 2024 and it works.")]
    assert lines_of(read(posts_in("no boxes", posts))) == expected(posts)


def test_a_last_post_of_another_shape_is_kept():
    last = '<p><a href="/user/ash">ash</a> <time>Feb 5, 2025</time> Mine does that too.</p></div>'
    content = read(posts_in("phpBB").removesuffix("</div>") + last + "<p>Who is online now</p>")[
        "content"
    ]
    assert content.endswith("## ash · Feb 5, 2025\n\nMine does that too.")


def test_a_bug_keeps_its_fields():
    fields = "<table><tr><th>Status:</th><td>RESOLVED FIXED</td></tr></table>"
    content = read(fields + posts_in("Bugzilla"), "https://bugs.example/show_bug.cgi?id=4")[
        "content"
    ]
    assert content.index("RESOLVED FIXED") < content.index("## wren")


def reply(who, text, *replies):
    return (
        f'<li class="comment" id="by-{who}"><div class="byline"><a href="/user/{who}">{who}</a> '
        '<time datetime="2025-02-11T10:00">3 hours ago</time> <span class="score">7 points</span>'
        f'</div><div class="text">{text}</div><ul>{"".join(replies)}</ul></li>'
    )


TREE = "<ul>{}{}</ul>".format(
    reply("ash", POSTS[0][1], reply("bo", POSTS[1][1], reply("cy", "No.")), reply("di", "Yes.")),
    reply("ed", POSTS[3][1]),
)


def test_replies_nest_under_what_they_answer_and_no_chunk_mixes_two():
    result = read(TREE)
    line = "· 3 hours ago (2025-02-11) · score 7"
    assert [each for each in lines_of(result) if each.startswith("##")] == [
        f"## ash {line}",
        f"### bo {line} · reply to ash",
        f"#### cy {line} · reply to bo",
        f"### di {line} · reply to ash",
        f"## ed {line}",
    ]
    chunks = Document(result).chunks()
    assert [chunk["url"].partition("#by-")[2] for chunk in chunks] == [
        "ash",
        "bo",
        "cy",
        "di",
        "ed",
    ]


def test_an_answer_has_its_writer_score_and_mark_and_not_its_editor():
    def post(who, votes, text):
        return (
            f'<div itemprop="upvoteCount">{votes}</div><div><div itemprop="text">{text}</div>'
            '<div class="user-info">edited <span class="time">Mar 5, 2025</span> '
            '<a href="/users/1">tidy</a></div><div class="user-info">wrote <span class="time">'
            f'Feb 1, 2025</span><div itemprop="author"><a href="/users/2">{who}</a></div>'
            "</div></div>"
        )

    scope = 'itemscope itemtype="https://schema.org/{}"'.format
    remark = '<span itemprop="text">Which model?</span> <a itemprop="author" href="/users/3">cy</a>'
    result = read(
        f"<div {scope('QAPage')}><div {scope('Question')}><div>{post('wren', 4, POSTS[0][1])}"
        f"<ul><li {scope('Comment')}>{remark}</li></ul></div>"
        f'<div itemprop="acceptedAnswer" {scope("Answer")}>{post("bo", 31, POSTS[1][1])}</div>'
        f'<div itemprop="suggestedAnswer" {scope("Answer")}>{post("di", -2, POSTS[3][1])}</div>'
        "</div></div>"
    )
    assert [each for each in lines_of(result) if each.startswith("##")] == [
        "## wren · Feb 1, 2025 · score 4",
        "### cy · reply to wren",
        "## bo · Feb 1, 2025 · score 31 · accepted",
        "## di · Feb 1, 2025 · score -2",
    ]
    assert "tidy" not in result["content"]


COUNTED = '<script type="application/ld+json">{"@type":"QAPage","commentCount":40}</script>'


@pytest.mark.parametrize(
    ("before", "after", "head", "stated", "words"),
    [
        ("<span>40 replies</span>", "", "", 40, "shows 3 of the 40"),
        ("", "", COUNTED, 40, "shows 3 of the 40"),
        ("", "<button>Load more replies</button>", "", None, "shows 3 and has more"),
    ],
)
def test_the_reader_is_told_of_missing_replies(before, after, head, stated, words):
    result = read(before + posts_in("phpBB") + after, head=head)
    assert result["metadata"]["missing_replies"] == {"held": 3, "stated": stated}
    assert words in "".join(notes_on(result, None))


STORY = f"<article>{ARTICLE}</article><section class='comments'>{TREE}</section>"


@pytest.mark.parametrize(
    "url",
    [
        None,
        "https://pots.example/2025/firing",
        "https://pots.example/a-thread-on-forum-firing",
        "https://community.example/blog/firing",
        "https://forum.example/news/4",
    ],
)
def test_an_article_with_comments_is_no_thread(url):
    result = read(STORY, url)
    assert result["strategy"] == "learned"
    assert "Step 7" in result["content"]


def test_comments_that_are_asked_for_come_as_posts():
    content = read(STORY, "https://pots.example/2025/firing", comments=True)["content"]
    assert content.index("Step 7") < content.index("### bo · 3 hours ago")
    for text in (POSTS[0][1], POSTS[1][1], POSTS[3][1], "No.", "Yes.", "Step 2", "Step 7"):
        assert content.count(text) == 1


def test_another_extractor_keeps_the_comments_that_it_chose():
    class Whole:
        @hookimpl
        def extract(self, page):
            return Extraction(page.dom)

    content = Fetch(plugins=[Whole]).extract_content(page_of(STORY), comments=True)["content"]
    assert "7 points" in content
    assert "reply to" not in content


@pytest.mark.parametrize("name", ["posts", "learned"])
def test_comments_are_kept_with_either_plugin_disabled(name):
    result = Fetch(config={"disable": [name]}).extract_content(page_of(STORY), comments=True)
    assert result["content"].count(POSTS[1][1]) == 1


@pytest.mark.parametrize("title", ["<h3>{}</h3>", '<div class="topic-title">{}</div>', "{}"])
def test_a_list_of_topics_is_no_thread(title):
    rows = (
        f"<li class='topic'>{title.format(f'<a href=/t/{n}>Shelves warp in kiln number {n}</a>')}"
        f"<a class='username' href='/user/{who}'>{who}</a> <time>Feb {n}, 2025</time>"
        f"<div class='excerpt'>{text}</div></li>"
        for n, (who, text) in enumerate(POSTS, 1)
    )
    assert read(f"<ul>{''.join(rows)}</ul>")["strategy"] != "posts"


def test_a_selector_and_the_config_come_first():
    assert read(posts_in("phpBB"), selector="#p2 .content")["strategy"] == "rules"
    fetcher = Fetch(config={"disable": ["posts"]})
    assert fetcher.extract_content(page_of(posts_in("phpBB")), URL)["strategy"] == "learned"
