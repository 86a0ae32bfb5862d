from pathlib import Path

from pagewell_kitchen import placeholder, recipe
from pagewell_kitchen.printable import Printable

from pagewell.testing import assert_content, run_classifier, run_extractor, run_fetcher

PAGES = Path(__file__).parent / "pages"
FLATBREAD = PAGES / "flatbread.html"


def test_the_recipe_card_is_taken():
    result = run_extractor(recipe, FLATBREAD)
    assert_content(result, PAGES / "flatbread.md")
    assert result["metadata"]["ingredients"] == 3


def test_other_pages_are_left_to_other_extractors():
    assert run_extractor(recipe, "<h1>News</h1><p>Nothing is cooking.</p>") is None


def test_the_printable_version_is_fetched_on_listed_hosts_only():
    plugin = Printable(hosts=("burner.example",))
    web = {"https://burner.example/flatbread?print=1": FLATBREAD}
    assert "yoghurt" in run_fetcher(plugin, "https://burner.example/flatbread", web)["content"]
    assert run_fetcher(plugin, "https://other.example/flatbread", web) is None


def test_filler_text_is_low_quality():
    assert run_classifier(placeholder, "<p>Lorem ipsum dolor sit amet.</p>").quality == "low"
    assert run_classifier(placeholder, FLATBREAD) is None
