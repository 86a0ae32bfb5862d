import json

import pytest

from pagewell import ConfigError, Fetch, PluginError
from tests.support.pages import ARTICLE, OPENING, SHELL
from tests.support.plugins import plugin


def both(render_as):
    return json.dumps([render_as("html"), render_as("markdown")])


def test_a_new_format_can_build_on_several_others():
    fetcher = Fetch(plugins=[plugin("both", formats="both", render=both)])
    expected = [fetcher.extract_content(ARTICLE, format=f)["content"] for f in ("html", "markdown")]
    assert json.loads(fetcher.extract_content(ARTICLE, format="both")["content"]) == expected
    with pytest.raises(ConfigError, match="Did you mean 'both'"):
        fetcher.extract_content(ARTICLE, format="bath")


def test_classifiers_judge_the_words_and_not_the_format():
    padded = plugin("padded", formats="padded", render=lambda: "A long preamble, in words. " * 50)
    fetcher = Fetch(plugins=[padded])
    assert fetcher.extract_content(SHELL, format="padded")["quality"] == "low"
    assert fetcher.extract_content(ARTICLE, format="padded")["quality"] == "high"


def test_a_renderer_that_lists_no_formats_is_asked_about_each():
    def render(options, render_as):
        return render_as("markdown").upper() if options.format in ("loud", "markdown") else None

    fetcher = Fetch(plugins=[plugin("loud", render=render)])
    for format, opening in [
        ("loud", OPENING.upper()),
        ("markdown", OPENING.upper()),
        ("text", OPENING),
    ]:
        assert opening in fetcher.extract_content(ARTICLE, format=format)["content"]
    with pytest.raises(ConfigError, match="unknown format 'soft'"):
        fetcher.extract_content(ARTICLE, format="soft")


def test_the_only_renderer_of_a_format_is_blamed_for_its_crash():
    fetcher = Fetch(plugins=[plugin("faulty", formats="odd", render=lambda: 1 / 0)])
    with pytest.raises(PluginError, match="'faulty' raised ZeroDivisionError"):
        fetcher.extract_content(ARTICLE, format="odd")
