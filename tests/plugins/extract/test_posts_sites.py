"""Threads in the full markup of sites that have no plugin of their own."""

import pytest

from pagewell.reading import Document
from tests.plugins.extract.test_posts import POSTS, SIGNATURE, expected, lines_of, posts_in, read

QUESTION = "https://stackoverflow.com/questions/1/kiln-stalls-at-900"


def scope(kind):
    return f'itemscope itemtype="https://schema.org/{kind}"'


def card(action, details):
    return f"""<div class="post-signature flex--item"><div class="user-info">
        <div class="user-action-time fl-grow1">{action}</div><div class="user-gravatar32"></div>
        {details}</div></div>"""


def when(month):
    return f'<span title="2025-0{month}-01 10:00:00Z" class="relativetime">{month} May 2025</span>'


AUTHOR = f'itemprop="author" {scope("Person")}'


def member(who, stated=AUTHOR):
    return f"""<div class="user-details" {stated}><a href="/users/2/{who}">{who}</a>
        <div class="-flair"><span class="reputation-score">1,204</span>
        <span class="badgecount">7</span></div></div>"""


EDITOR = card(f'<a href="/posts/1/revisions">edited {when(3)}</a>', member("tidy", ""))
DELETED = f'<div class="user-details" {AUTHOR}>user4711</div>'
WIKI = """<div class="user-details"><span class="community-wiki">community wiki</span></div><br>
    <div class="user-details"><a href="/posts/4/revisions">3 revs, 2 users 80%<br>ed</a></div>"""


def stack_post(votes, text, cards, remarks=""):
    return f"""<div class="post-layout"><div class="votecell post-layout--left">
        <div class="js-voting-container"><button aria-label="Up vote"></button>
        <div class="js-vote-count" itemprop="upvoteCount" data-value="{votes}">{votes}</div></div>
        </div><div class="answercell post-layout--right">
        <div class="s-prose js-post-body" itemprop="text"><p>{text}</p></div><div class="mt24">
        <div class="d-flex"><div class="js-post-menu"><a href="/a/1">Share</a>
        <a href="/posts/1/edit">Improve this answer</a></div>{cards}</div></div></div>
        <div class="post-layout--right js-post-comments-component"><div class="comments">
        <ul class="comments-list">{remarks}</ul></div><a class="js-add-link">Add a comment</a>
        </div></div>"""


def stack_page(remarks=""):
    answers = [
        ("accepted", 31, POSTS[1][1], EDITOR + card(f"answered {when(2)}", member("bo")), remarks),
        ("suggested", 0, POSTS[3][1], EDITOR + card(f"answered {when(2)}", DELETED), ""),
        ("suggested", -2, "Hit it with a hammer.", EDITOR + card("", WIKI), ""),
    ]
    boxes = "".join(
        f'<div id="answer-{n}" class="answer" itemprop="{kind}Answer" {scope("Answer")}>'
        f"{stack_post(*parts)}</div>"
        for n, (kind, *parts) in enumerate(answers)
    )
    question = stack_post(0, POSTS[0][1], card(f"asked {when(1)}", member("wren")))
    return f"""<div {scope("QAPage")}><div itemprop="mainEntity" {scope("Question")}>
        <div id="mainbar"><div class="question" id="question">{question}</div>
        <div id="answers"><h2>3 Answers</h2>{boxes}</div></div></div></div>"""


def test_stack_exchange_signs_each_kind_of_answer_and_shows_any_score():
    assert lines_of(read(stack_page(), QUESTION))[1:] == [
        "## wren · 1 May 2025 · score 0",
        POSTS[0][1],
        "## bo · 2 May 2025 · score 31 · accepted",
        POSTS[1][1],
        "## user4711 · 2 May 2025 · score 0",
        POSTS[3][1],
        "## community wiki · score -2",
        "Hit it with a hammer.",
    ]


def test_an_editor_is_not_the_author_where_the_markup_names_neither():
    content = read(stack_page().replace('itemprop="author"', ""), QUESTION)["content"]
    assert "## bo · 2 May 2025 · score 31 · accepted" in content
    assert "tidy" not in content


@pytest.mark.parametrize("has_microdata", [True, False])
def test_a_remark_on_an_answer_is_a_post_of_its_own(has_microdata):
    box, text = (scope("Comment"), 'itemprop="text"') if has_microdata else ("", "")
    remarks = "".join(
        f"""<li id="comment-{n}" class="comment js-comment" {box}><div class="comment-actions">
        <div class="comment-score"><span>{n}</span></div></div><div class="comment-text">
        <div class="comment-body"><span class="comment-copy" {text}>{words}</span> &ndash;
        <a href="/users/3/{who}" class="comment-user">{who}</a>
        <span class="comment-date">{when(4)}</span></div></div></li>"""
        for n, (who, words) in enumerate([("cy", "Which model is it?"), ("di", "Mine too.")], 1)
    )
    document = Document(read(stack_page(remarks), QUESTION))
    assert document.section("#comment-2").text.split("\n\n")[:2] == [
        "### di · 4 May 2025 · score 2 · reply to bo",
        "Mine too.",
    ]
    assert "Which model is it?" in document.section("cy · 4 May 2025").text


FORUMS = {
    "wpForo": """<div id="post-{n}" class="post-wrap wpfn-{n}"><div class="wpforo-post wpfcl-1">
        <div class="wpf-left"><div class="author-data"><div class="author-name">
        <a href="/participant/{who}/">{who}</a></div><div class="wpf-member-profile-buttons"></div>
        <div class="author-title"><span class="wpf-member-title">Active Member</span></div>
        <div class="author-joined">Joined: 2 years ago</div><div class="author-posts">Posts: 4{n}
        </div></div></div><div class="wpf-right"><div class="wpforo-post-content-top">
        <span class="wpf-post-date">{date}</span></div>
        <div class="wpforo-post-content"><p>{text}</p></div>
        <div class="wpforo-post-signature">{signature}</div><div class="wpforo-post-footer">
        <span class="wpforo-reply wpf-action">Reply</span></div></div></div></div>""",
    "Kunena": """<div class="row message"><div class="col-md-2"><ul class="unstyled profilebox">
        <li><strong><a href="/forum/user/{n}-{who}" class="kwho-user">{who}</a></strong></li>
        <li><a class="badge" href="/forum/user/{n}-{who}">Offline</a></li><li>Posts: 4{n}</li></ul>
        </div><div class="col-md-10 message-published"><small class="text-muted float-end">{date}
        <a href="#{n}" id="{n}">#{n}</a></small><div class="badger-left"><div class="kmessage">
        <div class="mykmsg-header">Replied by <em>{who}</em> on topic <em>Kiln stalls</em></div>
        <div class="kmsg">{text}</div></div><div class="ksig"><hr>
        <span class="ksignature">{signature}</span></div></div><div class="kmessagepadding">
        <p>Please <a href="/login">Log in</a> to join the conversation.</p></div></div></div>""",
    "MyBB": """<div class="post classic" id="post_{n}"><div class="post_author">
        <div class="author_information"><strong><span class="largetext">
        <a href="user-{n}.html">{who}</a></span></strong><br><span class="smalltext">Member</span>
        </div><div class="author_statistics">Posts: 4{n}<br>Joined: Sep 2018</div></div>
        <div class="post_content"><div class="post_head"><div class="float_right"><strong>
        <a href="#pid{n}">#{n}</a></strong></div><span class="post_date">{date}</span></div>
        <div class="post_body scaleimages" id="pid_{n}">{text}</div>
        <div class="signature scaleimages">{signature}</div></div><div class="post_controls">
        <a href="newreply.php">Reply</a></div></div>""",
    "Lemmy": """<li class="comment"><article id="comment-{n}" class="details comment-node py-2">
        <div class="ms-2"><div class="d-flex text-muted small"><button aria-label="Collapse">
        </button><a class="person-listing text-info" href="/u/{who}"><span>{who}</span></a>
        <span class="badge">English</span><span class="mx-1">·</span>
        <span class="moment-time pointer">{date}</span></div><div class="comment-content">
        <div class="md-div"><p>{text}</p></div></div><div class="comment-bottom-btns">
        <button aria-label="Upvote"></button></div></div></article></li>""",
}


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("forum", FORUMS)
def test_each_post_is_one_line_and_its_text(forum, count):
    markup = "".join(
        FORUMS[forum].format(n=n, who=who, text=text, date=f"Feb {n}, 2025", signature=SIGNATURE)
        for n, (who, text) in enumerate(POSTS[:count], 1)
    )
    url = "https://pots.example/" + ("post/812" if forum == "Lemmy" else "forum/kilns/812")
    lines = lines_of(read(f"<div>{markup}</div>", url))
    # Kunena's own line stands in the text's box, so it may be kept.
    assert [line for line in lines if not line.startswith("Replied by")] == expected(POSTS[:count])


def test_a_short_comment_of_another_shape_is_not_taken_for_a_menu():
    odd = "".join(
        f"""<div class="comment"><i><a href="/user/{who}/">{who}</a> - 2 years ago</i> |
        <a href="#t">see the whole thread</a><p>{text}</p></div>"""
        for who, text in [("ash", "Well done there."), ("bo", "It is cool.")]
    )
    first, rest = posts_in("utility classes", POSTS[:1]), posts_in("utility classes", POSTS[1:])
    content = read(first.removesuffix("</div>") + odd + rest.removeprefix("<div>"))["content"]
    assert "Well done there." in content
    assert "It is cool." in content
