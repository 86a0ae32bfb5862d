"""Extracts a discussion as posts, each under a line that says who wrote it and when."""

from __future__ import annotations

import copy
import re
from typing import ClassVar
from urllib.parse import urlsplit

from turbohtml import Element

from pagewell import Extraction, Options, Page, hookimpl
from pagewell.toolkit.nodes import flat_text
from pagewell.toolkit.posts import Post, discussion, write_posts
from pagewell_plugins.extract.posts.layout import PARAGRAPH
from pagewell_plugins.extract.posts.thread import Thread

_STATED = "[itemtype$=ForumPosting], [itemtype$=QAPage], [itemtype$=Answer] [itemprop=author]"
_OTHER_TYPE = r'"(?:\w*Article|\w*BlogPosting|Product|Recipe|VideoObject)"'
_FORUM = r"for[uo]m|thread|discuss|\b(?:questions|bbs|boards|issues)\b|topics?/\d|wtopic|bug\.|论坛"
_MAYBE = (
    r"//(?:community|lists)\.|/(?:question|comments|talk|topic|t/[^/]+|@[^/]+)/|community$|社区"
)
_NAMES = (
    ":is([class*=comment i], [id*=comment i], [class*=repl i], [class*=message i], [class*=answer],"
    " .post, [id^=post]) a:is([class*=user i], [class*=author], [href*='/user'], [href^='/~'],"
    " [href*=member], [href*=profile])"
)
_BLOG = "#respond, .comment-list, .commentlist, .comments-area, [itemtype$=BlogPosting]"
#: With less of the records' writing in the posts, the pattern does not fit.
_LEAST_KEPT = 0.6
_ANSWERS = frozenset({"comment", "reply"})
_COUNT = r'(?:(?:comment|answer)Count|(?:Reply|Comment)Action"[^{}]{0,40}Count)"\W{1,4}(\d{1,6})'
_MORE = re.compile(
    r"(?i)(?:(?:load|show|view|see) (?:\d+ )?(?:more|older|earlier|previous)|\d+ (?:more|hidden)) "
    r"(?:repl|comment|answer|posts$|messages$|items)|load more\W*$|continue this thread"
)


class Posts:
    """Declines any page that is not plainly a discussion."""

    priority: ClassVar[int] = 690

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        data = " ".join(s.text for s in page.select_source("script[type='application/ld+json']"))
        if (claim := _claim_of(page, data)) is None:
            return None
        thread = Thread(page.dom, page.headline)
        if claim == "none" and not thread.layout.bodies:
            return None
        thread.add_others()
        posts, survey, tops = thread.posts(), thread.survey, thread.layout.tops
        held = survey.prose_of(top for top in tops if tops.isdisjoint(top.ancestors))
        kept = survey.prose_of(node for post in posts for node in post.body) / (held or 1)
        share = held / (survey.prose[survey.root] or 1)
        if kept < _LEAST_KEPT or not _is_discussion(thread, posts, claim, share):
            return None
        if _loses_opening(page, thread, posts):
            return None
        has_more = any(_MORE.match(flat_text(each)) for each in page.dom.select("a, button"))
        replies = _stated_replies(page, data, thread)
        # Some sites count the opening post too.
        replies = replies if replies > len(posts) else 0
        return discussion(posts, replies=replies, has_more=has_more, confidence=round(kept, 3))

    @hookimpl(tryfirst=True)
    def render(self, extraction: Extraction, page: Page, options: Options) -> None:
        """With `comments=True`, put posts in place of the comments that another extractor kept."""
        kept = extraction.elements[0] if options.comments and extraction.elements else None
        if isinstance(kept, Element) and kept.tag == "body" and not extraction.exact:
            thread = Thread(copy.deepcopy(page.dom), page.headline)
            names = {_name(top) for top in thread.layout.tops if isinstance(top, Element)}
            is_named = thread.roles & _ANSWERS and all(any(n[1:]) for n in names)
            if is_named and (posts := thread.posts()):
                for element in [each for each in kept.select("*") if _name(each) in names]:
                    element.extract()
                kept.append(write_posts(posts))


def _name(element: Element) -> tuple[str | None, ...]:
    return element.tag, element.attr("id"), element.attr("class")


def _claim_of(page: Page, data: str) -> str | None:
    """Say how plainly a page claims to be a discussion. This is all that most pages cost."""
    if re.search('"(?:DiscussionForumPosting|QAPage)"', data) or page.select_source(_STATED):
        return "stated"
    # The last step of a path may be a headline, with any words in it.
    path = re.sub(r"/(?:\w+-){2}[\w.-]+/?$", "/", page.url or "")
    place = f"{path} {page.metadata['site_name']}".lower()
    is_article = re.search(r"\b(?:blogs?|news|articles?)\b", urlsplit(page.url or "").path)
    is_other = is_article or re.search(_OTHER_TYPE, data)
    if re.search(_FORUM, place):
        return "none" if is_other else "hinted"
    if is_other or len({link.text.strip() for link in page.select_source(_NAMES)} - {""}) < 2:
        return "none" if re.search(_MAYBE, place) and not is_other else None
    return None if page.select_source(_BLOG) else "none"


def _is_discussion(thread: Thread, posts: list[Post], claim: str, share: float) -> bool:
    """Whether the posts, with their `share` of the writing, are the content and not beside it."""
    if claim == "stated":
        return share > 0.2 and (len(posts) > 1 or bool(thread.layout.bodies))
    is_dated = sum(bool(post.date) for post in posts) > len(posts) / 2
    authors, first = len({post.author for post in posts}), thread.layout.records[0]
    if len(thread.alike) < 2 or thread.survey.root.select_one(_BLOG):
        return False
    if claim == "hinted":
        return share > (0.25 if is_dated and authors > 2 else 0.5) and (is_dated or authors > 1)
    is_headed = thread.headline and first[0] in set(thread.headline.ancestors)
    lead = thread.survey.prose_of(first) if is_headed or first[0] not in thread.alike else 0
    # Before comments, a few paragraphs are an article, unless they are set as the comments are.
    takes_part = any(post.author == posts[0].author for post in posts[1:])
    most = 15 if thread.has_alike_opening or takes_part else 2 if "comment" in thread.roles else 6
    is_article = lead > most * PARAGRAPH and (is_headed or thread.roles & _ANSWERS != {"reply"})
    return share > 0.5 and is_dated and authors > 1 and not is_article


def _loses_opening(page: Page, thread: Thread, posts: list[Post]) -> bool:
    """A page's description mostly quotes its opening post, so that text must be in a post."""
    description, kept = page.metadata["description"] or "", {n for p in posts for n in p.body}
    texts = (node for node, size in thread.survey.prose.items() if size > 60 and not len(node))
    quoted = next((node for node in texts if node.text.strip()[:20] in description), None)
    return quoted is not None and kept.isdisjoint([quoted, *quoted.ancestors])


def _stated_replies(page: Page, data: str, thread: Thread) -> int:
    stated = page.select_source("[itemprop=commentCount], [itemprop=answerCount]")
    counts = [*re.findall(_COUNT, data), *(e.attr("content") or e.text.strip() for e in stated)]
    # Past the first reply, a count may be that of another thread.
    order, reply = thread.survey.order, thread.layout.records[:2][-1][0]
    opening = list(order)[order[thread.headline or reply] : order[reply]]
    labels = "\n".join(node.text.strip() for node in opening if not len(node))
    counts += re.findall(r"(?im)^(\d+) (?:replies|comments|answers|Antworten|条回复)$", labels)[:1]
    return max((int(each) for each in counts if each.isdecimal() and len(each) < 7), default=0)
