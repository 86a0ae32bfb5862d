"""Kinds of HTML element, as CSS selectors and as sets of tags."""

HEADINGS = "h1,h2,h3,h4,h5,h6"
HEADING_TAGS = frozenset(HEADINGS.split(","))
BLOCKS = (
    f"{HEADINGS},p,div,ul,ol,li,dl,dt,dd,pre,blockquote,table,tr,td,th,hr,figure,figcaption,"
    "section,article,main,aside,header,footer,nav,details,summary,address,form,fieldset,center,"
    "body,caption,dialog,hgroup,legend,menu,tbody,tfoot,thead"
)
BLOCK_TAGS = frozenset(BLOCKS.split(","))
#: Landmarks for the parts of a site that stand around its content.
FURNITURE = "nav, aside, footer, dialog, [role=navigation], [role=dialog], [role=complementary]"
#: Elements whose content is never read as part of the page.
UNREAD = (
    "script, style, template, noscript, noembed, noframes, title, meta, link, base, svg, canvas, "
    "object, embed, select, datalist, textarea, rp"
)
#: The attribute that marks a formula, as "inline" or "display". The element holds its TeX.
FORMULA = "data-pagewell-formula"
