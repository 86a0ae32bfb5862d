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
