"""Reads GitHub's repositories, issues and pull requests."""

from __future__ import annotations

import json
import re

import attrs
from turbohtml import Element

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import attribute, flat_text, make
from pagewell.toolkit.posts import Post, day_at, discussion, text_at

_PAGE = re.compile(
    r"https://github\.com/([^/?]+/[^/?]+)(/(?:issues|pull)/\d+)?(?:/tree/|/?(?:[?#]|$))"
)
_BRANCHES = "[class*=PageHeader-Description] span.fgColor-muted, .gh-header-meta .flex-auto"
_COMMENT = ".timeline-comment, .review-comment, .react-issue-comment, [data-testid=issue-body]"
_AUTHOR = "a.author, a[data-testid=issue-body-header-author], a[data-testid=avatar-link]"
_STATE = "[data-testid=header-state], [class*=StateLabel], .State"
_LOAD_MORE = ".ajax-pagination-btn, [data-testid*=load-more]"
_FILE = ".react-directory-row a.Link--primary, a.js-navigation-open:not([rel])"


class GitHub:
    @hookimpl
    def describe(self, page: Page) -> dict[str, str] | None:
        match = _PAGE.match(page.url or "")
        return {"headline": match[1]} if match and page.dom.select_one(_FILE) else None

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
    facts = " · ".join(filter(None, (stars and f"{stars} stars", about)))
    items = [Element("li", None, [make("a", text, {"href": url})]) for text, url in files.items()]
    readme = page.dom.select("article.markdown-body")
    content = [
        make("h1", name),
        make("p", facts),
        *readme,
        make("h2", "Files"),
        Element("ul", None, items),
    ]
    return Extraction(content, exact=True)


def _conversation(page: Page) -> Extraction | None:
    shown = [post for box in page.dom.select(_COMMENT) if (post := _shown_post(box))]
    embedded, has_more = _embedded_posts(page)
    if not (posts := shown + embedded[len(shown) :] if len(shown) < 2 else shown):
        return None
    branches = [each.remove("[class*=Tooltip]") for each in page.dom.select(_BRANCHES)[:1]]
    state = text_at(page.dom, _STATE)
    opening = attrs.evolve(posts[0], body=[*branches, *posts[0].body], state=state)
    has_more = (has_more and len(shown) < 2) or bool(page.dom.select(_LOAD_MORE))
    return discussion([opening, *posts[1:]], has_more=has_more)


def _shown_post(box: Element) -> Post | None:
    body = box.select_one(".comment-body, .markdown-body")
    if not body or body.closest(f"{_COMMENT}, .js-preview-body") != box:
        return None
    anchor = box.select_one("[id^=issuecomment-]:not(a)") or box.closest("[id]") or box
    author, date = text_at(box, _AUTHOR), day_at(box, "relative-time").removeprefix("on ")
    review = box.closest(".review-thread-component, .js-resolvable-timeline-thread-container")
    path = text_at(review, "summary a, .file-header a") if review else ""
    return Post([body], author, date, state=path and f"on {path}", id=anchor.attr("id"))


def _embedded_posts(page: Page) -> tuple[list[Post], bool]:
    """Until its scripts run, an issue has its comments only as data. Say too if some are hidden."""
    scripts = page.select_source("script[data-target='react-app.embeddedData']")
    if not scripts or '"frontTimelineItems"' not in scripts[0].text:
        return [], False
    queries = json.loads(scripts[0].text)["payload"]["preloadedQueries"]
    issues = (each["result"]["data"].get("repository", {}).get("issue", {}) for each in queries)
    issue = next(each for each in issues if "frontTimelineItems" in each)
    front, back = issue["frontTimelineItems"], issue.get("backTimelineItems") or {"edges": []}
    events = [edge["node"] or {} for edge in front["edges"] + back["edges"]]
    # The two ends of a short timeline overlap.
    comments = {f"issuecomment-{e['databaseId']}": e for e in events if "bodyHTML" in e}
    posts = []
    for name, item in {"": issue, **comments}.items():
        body = list(page.derive(item.get("bodyHTML", "")).dom.children)
        author = (item.get("author") or {}).get("login", "ghost")
        posts.append(Post(body, author, item.get("createdAt", "")[:10], id=name))
    return posts, front["totalCount"] > len(events)
