import pytest

from pagewell import Fetch, Page

TEXTS = {
    "en": "From November the ferry crosses the sound twice a day, and when the weather is bad "
    "the harbour master may keep it in port until the wind has dropped.",
    "de": "Ab November überquert die Fähre den Sund zweimal am Tag, und bei schlechtem Wetter "
    "kann der Hafenmeister sie im Hafen behalten, bis der Wind nachgelassen hat.",
    "zh": "从十一月起，渡轮每天两次横渡海峡。天气恶劣时，港务长可以让 Harbour Express 留在港内，"
    "直到风势减弱为止。",
    "ja": "十一月からフェリーは一日に二回海峡を渡ります。天気が悪いときは、風がおさまるまで"
    "港にとどまることがあります。",
}


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("content_type", ["text/html", "text/markdown", "text/plain"])
def test_an_undeclared_language_is_detected(language, content_type):
    result = Fetch().extract_content(TEXTS[language], content_type=content_type)
    assert result["metadata"]["language"] == language


@pytest.mark.parametrize(
    "body",
    [
        "<p>Ferry times</p>",
        "<li>Oban</li><li>Mull</li>" * 50,
        "<p>" + "10:15, 12:45, 16:30, " * 30 + "</p>",
        f"<pre>{TEXTS['en']}</pre>",
    ],
    ids=range(4),
)
def test_too_little_prose_gives_no_guess(body):
    assert Page(None, body).metadata["language"] is None


def test_the_sites_furniture_does_not_decide():
    body = f"<aside>{TEXTS['en'] * 20}</aside><p>{TEXTS['de']}</p>"
    assert Page(None, body).metadata["language"] == "de"


def test_a_declared_language_stands():
    assert Page(None, f"<html lang=fr>{TEXTS['de']}").metadata["language"] == "fr"
    served = Page(None, TEXTS["de"], "text/plain", headers={"Content-Language": "de-ch"})
    assert served.metadata["language"] == "de-CH"
