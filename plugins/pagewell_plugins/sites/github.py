"""Reads GitHub's repositories, issues and pull requests."""

from __future__ import annotations

import json
import re

from turbohtml import Element

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import attribute, flat_text, make
from pagewell.toolkit.posts import Post, discussion, text_at

_PAGE = re.compile(r"https://github\.com/([^/?]+/[^/?]+)(/(?:issues|pull)/\d+)?(?:/tree/|/?\?|/?$)")
_BRANCHES = "[class*=PageHeader-Description] span.fgColor-muted, .gh-header-meta .flex-auto"
_COMMENT = ".timeline-comment, .review-comment, .react-issue-comment, [data-testid=issue-body]"
_AUTHOR = "a.author, a[data-testid=issue-body-header-author], a[data-testid=avatar-link]"
_STATE = "[data-testid=header-state], [class*=StateLabel], .State"
_FILE = ".react-directory-row a.Link--primary, a.js-navigation-open:not([rel])"


class GitHub:
    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not (match := _PAGE.match(page.url or "")):
            return None
        return _conversation(page) if match[2] else _repository(page, match[1])


def _repository(page: Page, name: str) -> Extraction | None:
    files = {flat_text(link): attribute(link, "href") for link in page.dom.select(_FILE)}
    if not files:
        return None
    stars = text_at(page.dom, "#repo-stars-counter-star, a.social-count[href$='/stargazers']")
    about = text_at(page.dom, ".BorderGrid-cell > div > p.f4, .BorderGrid-cell > p.f4")
    facts = " · ".join(filter(None, (name, stars and f"{stars} stars", about)))
    items = [Element("li", None, [make("a", text, {"href": url})]) for text, url in files.items()]
    readme = page.dom.select("article.markdown-body")
    content = [make("p", facts), *readme, make("h2", "Files"), Element("ul", None, items)]
    return Extraction(content, exact=True)


def _conversation(page: Page) -> Extraction | None:
    state = text_at(page.dom, _STATE)
    posts: list[Post] = []
    for box in page.dom.select(_COMMENT):
        body = box.select_one(".comment-body, .markdown-body")
        if body and body.closest(_COMMENT) == box:
            anchor = box.select_one("[id^=issuecomment-]:not(a)") or box.closest("[id]") or box
            author, date = text_at(box, _AUTHOR), text_at(box, "relative-time").removeprefix("on ")
            own_state = "" if posts else state
            posts.append(Post([body], author, date, state=own_state, id=anchor.attr("id")))
    if not posts:
        return None
    replies, has_more = _embedded_comments(page)
    has_more |= page.dom.select_one(".ajax-pagination-btn, [data-testid*=load-more]") is not None
    posts[0].body[:0] = [e.remove("[class*=Tooltip]") for e in page.dom.select(_BRANCHES)[:1]]
    return discussion(posts + replies if len(posts) == 1 else posts, has_more=has_more)


def _embedded_comments(page: Page) -> tuple[list[Post], bool]:
    """Until its scripts run, an issue has its comments only as data. Say too if more follow."""
    scripts = page.select_source("script[data-target='react-app.embeddedData']")
    if not scripts or '"frontTimelineItems"' not in scripts[0].text:
        return [], False
    query = json.loads(scripts[0].text)["payload"]["preloadedQueries"][0]
    issue = query["result"]["data"]["repository"]["issue"]
    front = issue["frontTimelineItems"]
    events = front["edges"] + issue.get("backTimelineItems", {}).get("edges", [])
    posts = []
    for node in (event["node"] for event in events if "bodyHTML" in (event["node"] or {})):
        body, author = page.derive(node["bodyHTML"]).dom, (node["author"] or {}).get("login", "")
        name = f"issuecomment-{node['databaseId']}"
        posts.append(Post(list(body.children), author, node["createdAt"][:10], id=name))
    return posts, front["totalCount"] > len(events)
