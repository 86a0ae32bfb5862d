"""Small pages for tests that are about something other than extraction."""

OPENING = "The harbour wall was rebuilt in the spring"

PARAGRAPHS = (
    f"{OPENING}, after a winter in which three storms had each taken a few more of its stones. "
    "The masons worked between tides, and numbered every block before they lifted it.",
    "Most of the old granite could be used again. Where it had cracked, new stone came by barge "
    "from the quarry across the bay, which had supplied the first builders two centuries before.",
    "The fishing boats came back to their moorings in June, and the council says that the wall "
    "should now stand for another hundred years, provided that its joints are checked each autumn.",
)


def article(title="The harbour wall", paragraphs=PARAGRAPHS, head="", extra=""):
    body = "".join(f"<p>{paragraph}</p>\n" for paragraph in paragraphs)
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><title>{title}</title>{head}</head>\n<body>'
        '<nav><a href="/">Home</a> <a href="/news">All the news</a></nav>\n'
        f"<main><article><h1>{title}</h1>\n{body}{extra}</article></main>\n"
        "<footer>Printed on the quay</footer></body></html>\n"
    )


ARTICLE = article()

SHELL = (
    "<!DOCTYPE html><html><head><title>Tide tables</title></head><body>"
    "<noscript>You need to enable JavaScript to run this app.</noscript>"
    '<div id="root">Loading...</div><script src="/app.js"></script></body></html>'
)
