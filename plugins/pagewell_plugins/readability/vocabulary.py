"""What the words in a class or an id say about an element."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DISCUSSION = _words("comment comments commentlist disqus kommentare kommentar respond replies")
#: Parts of the site around the content. Dropped before scoring.
FURNITURE = _words(
    "ad ads advert advertisement adsense banner breadcrumb breadcrumbs cookie cookies consent gdpr "
    "footer header masthead menu nav navbar navigation modal popup newsletter pager pagination "
    "related recommended recommendations sidebar social sponsor sponsored share sharing "
    "sharedaddy skiplink toolbar outbrain taboola subscribe signup drawer"
)
#: Dropped even when a page seems to have nothing else.
NEVER_CONTENT = _words("cookie cookies consent gdpr footer modal popup")
NOTES = _words("footnote footnotes callout admonition")
#: A furniture word beside one of these may name a layout: "content-with-sidebar".
LAYOUT = _words("article body column content main")
POSITIVE = _words("article body content entry hentry main page post text blog story prose")
#: Weigh against a candidate, and mark clutter inside the chosen content.
NEGATIVE = (
    FURNITURE
    | DISCUSSION
    | _words("contact foot meta promo shopping tags widget byline bio toc tools login")
    | _words("author cta gallery slideshow rating copyright credit")
)
FURNITURE_TAGS = _words("nav footer aside dialog")
FURNITURE_ROLES = _words(
    "navigation menu menubar banner complementary contentinfo dialog alertdialog search"
)
CONTROLS = _words("button input label")
