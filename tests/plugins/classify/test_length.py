import pytest


def test_the_threshold_is_a_hundred_characters(judge):
    assert "too short (99 characters" in judge(f"<p>{'a' * 99}</p>")
    assert judge(f"<p>{'a' * 100}</p>") is None


def test_white_space_does_not_count(judge):
    assert "too short" in judge(f"<pre>a{' ' * 200}b</pre>")


def test_dense_scripts_need_fewer_characters(judge):
    assert judge(f"<p>{'渡轮每天两次横渡海峡。' * 4}</p>") is None
    assert "too short" in judge("<p>渡轮每天两次横渡海峡。</p>")


def test_the_threshold_is_a_setting(judge):
    assert judge("<p>Closed today.</p>", settings={"length": {"min_length": 10}}) is None


def test_short_markdown_is_low_however_long_its_front_matter(judge):
    assert "too short" in judge(f"---\ndescription: {'word ' * 50}\n---\n# Hi", "text/markdown")


def test_what_the_caller_selected_may_be_short(judge):
    assert judge('<p>Price: <b id="price">£4</b></p>', selector="#price") is None


@pytest.mark.parametrize(
    ("script", "is_advised"),
    [
        ("", False),
        ('<script type="application/ld+json">{}</script>', False),
        ('<script src="/app.js"></script>', True),
        ('<script type="module">fill()</script>', True),
    ],
)
def test_a_browser_is_advised_only_for_a_page_with_scripts(judge, script, is_advised):
    assert ("--browser" in judge(f"<p>Closed today.</p>{script}")) is is_advised
