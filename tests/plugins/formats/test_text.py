import pytest

from pagewell import Fetch


@pytest.mark.parametrize("format", ["markdown", "text"])
@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/plain", "Loading...\n    mc²  *as is*\n"),
        ("application/json", '{"ok": true}'),
        ("application/problem+json", '{\n  "title": "Not found"\n}'),
        ("application/atom+xml", "<feed><title>A &amp; B</title></feed>"),
        ("text/csv", "port,height\nDover,6.7\n"),
    ],
)
def test_text_is_unchanged_and_not_low_for_being_short(content_type, body, format):
    result = Fetch().extract_content(body.encode(), content_type=content_type, format=format)
    assert (result["content"], result["strategy"], result["quality"]) == (body, "text", "high")
