"""Reads whether a page claims to be a discussion, and judges whether its posts bear that out."""

from __future__ import annotations

import enum
import re
from urllib.parse import urlsplit

from pagewell import Page
from pagewell.toolkit.nodes import flat_text
from pagewell.toolkit.posts import Post
from pagewell_plugins.extract.posts.layout import PARAGRAPH
from pagewell_plugins.extract.posts.roles import is_name
from pagewell_plugins.extract.posts.thread import Thread

_STATED = "[itemtype]:is([itemtype$=ForumPosting], [itemtype$=QAPage], [itemtype$=Answer])"
_OTHER_TYPE = r'"(?:\w*Article|\w*BlogPosting|Product|Recipe|VideoObject)"'
_FORUM = r"for[uo]m|thread|discuss|\b(?:questions|bbs|boards|issues)\b|topics?/\d|wtopic|bug\.|论坛"
_MAYBE = r"//(community|lists)\.|/(question|comments|talk|topic|t/[^/]+|@[^/]+)/|community$|社区"
_COMMENTERS = (
    ":is([class*=comment i], [id*=comment i], [class*=repl i], [class*=message i], [class*=answer],"
    " .post, [id^=post]) a:is([class*=user i], [class*=author], [href*='/user'], [href^='/~'],"
    " [href^='/u/'], [href*=member], [href*=profile])"
)
_BLOG = "#respond, .comment-list, .commentlist, .comments-area, [itemtype$=BlogPosting]"
_COUNT = r'(?:(?:comment|answer)Count|(?:Reply|Comment)Action"[^{}]{0,40}Count)"\W{1,4}(\d{1,6})'
_MORE = re.compile(
    r"(?i)(?:(?:load|show|view|see) (?:\d+ )?(?:more|older|earlier|previous)|\d+ (?:more|hidden)) "
    r"(?:repl|comment|answer|posts$|messages$|items)|load more\W*$|continue this thread"
)
#: The share of a page's writing that its posts must hold, by how plainly they are a discussion.
_SHARE_IF_STATED, _SHARE_IF_LIVELY, _SHARE = 0.2, 0.25, 0.5
#: A longer opening is an article. It may be longer if its writer joins in below.
_LONGEST_OPENING, _LONGEST_IF_JOINING = 2 * PARAGRAPH, 15 * PARAGRAPH
#: A sentence of this length, which begins with so many letters of the description, is its source.
_SENTENCE, _QUOTED = 60, 20


class Claim(enum.Enum):
    WEAK = "the address might be a forum's, or several people comment"
    HINTED = "the address or the site's name is a forum's"
    STATED = "the page's schema.org type is a discussion"


def claim_of(page: Page) -> Claim | None:
    """Say how plainly a page claims to be a discussion. This is all that most pages cost."""
    data, url = _linked_data(page), page.url or ""
    boxes = page.select_source(_STATED)
    # An answer that nobody signed is from a list of frequent questions.
    is_stated = any(not e.matches("[itemtype$=Answer]:not(:has([itemprop=author]))") for e in boxes)
    if is_stated or re.search('"(?:DiscussionForumPosting|QAPage)"', data):
        return Claim.STATED
    # The last step of a path may be a headline, with any words in it.
    place = re.sub(r"/(?:\w+-){2}[\w.-]+/?$", "/", url)
    place = f"{place} {page.metadata['site_name']}".lower()
    is_news = re.search(r"\b(?:blogs?|news|articles?)\b", urlsplit(url).path)
    is_other = is_news or re.search(_OTHER_TYPE, data)
    if re.search(_FORUM, place):
        claim = Claim.WEAK if is_other else Claim.HINTED
    elif not is_other and (re.search(_MAYBE, place) or _has_commenters(page)):
        claim = Claim.WEAK
    else:
        return None
    return None if page.dom.select_one(_BLOG) else claim


def _linked_data(page: Page) -> str:
    return " ".join(each.text for each in page.select_source("script[type='application/ld+json']"))


def _has_commenters(page: Page) -> bool:
    links = filter(is_name, page.select_source(_COMMENTERS))
    return len({link.text.strip() for link in links} - {""}) > 1


def posts_if_discussion(page: Page, thread: Thread, claim: Claim) -> list[Post]:
    """Return the thread's posts if they are the page's content, and not something beside it."""
    if claim is not Claim.STATED and len(thread.alike) < 2:
        return []
    if claim is Claim.WEAK and not thread.layout.bodies:
        return []
    thread.add_others()
    share = thread.writing() / (thread.survey.prose[thread.survey.root] or 1)
    if share <= (_SHARE if claim is Claim.WEAK else _SHARE_IF_STATED):
        return []
    if not thread.keeps_most(posts := thread.posts()) or _loses_opening(page, thread, posts):
        return []
    is_dated = sum(bool(post.date) for post in posts) > len(posts) / 2
    authors = len({post.author for post in posts})
    if claim is Claim.STATED:
        is_discussion = len(posts) > 1 or bool(thread.layout.bodies)
    elif claim is Claim.HINTED:
        least = _SHARE_IF_LIVELY if is_dated and authors > 2 else _SHARE
        is_discussion = share > least and (is_dated or authors > 1)
    else:
        is_discussion = is_dated and authors > 1 and not _opens_with_article(thread, posts)
    return posts if is_discussion else []


def _opens_with_article(thread: Thread, posts: list[Post]) -> bool:
    first = thread.layout.records[0]
    has_headline = thread.headline and first[0] in set(thread.headline.ancestors)
    if first[0] in thread.alike and not has_headline:
        return False
    joins_in = thread.has_alike_opening or posts[0].author in {post.author for post in posts[1:]}
    return thread.survey.prose_of(first) > (_LONGEST_IF_JOINING if joins_in else _LONGEST_OPENING)


def _loses_opening(page: Page, thread: Thread, posts: list[Post]) -> bool:
    """A page's description mostly quotes its opening post, so that text must be in a post."""
    description, prose = page.metadata["description"] or "", thread.survey.prose
    sentences = (node for node, size in prose.items() if size > _SENTENCE and not len(node))
    quoted = next((node for node in sentences if node.text.strip()[:_QUOTED] in description), None)
    kept = {node for post in posts for node in post.body}
    return quoted is not None and kept.isdisjoint([quoted, *quoted.ancestors])


def stated_replies(page: Page, thread: Thread) -> int:
    """Return how many replies the page says that there are, or 0."""
    counts = re.findall(_COUNT, _linked_data(page))
    for each in page.select_source("[itemprop=commentCount], [itemprop=answerCount]"):
        counts.append(each.attr("content") or each.text.strip())
    # Past the first reply, a count may be that of another thread.
    order, reply = thread.survey.order, thread.layout.records[:2][-1][0]
    opening = list(order)[order[thread.headline or reply] : order[reply]]
    labels = "\n".join(node.text.strip() for node in opening if not len(node))
    counts += re.findall(r"(?im)^(\d+) (?:replies|comments|answers|Antworten|条回复)$", labels)[:1]
    return max((int(each) for each in counts if re.fullmatch(r"\d{1,6}", each)), default=0)


def can_load_more(page: Page) -> bool:
    return any(map(_MORE.match, map(flat_text, page.dom.select("a, button"))))
