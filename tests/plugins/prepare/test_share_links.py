"""A figure keeps its picture and its caption, and loses the links that share it."""

import pytest

from pagewell import Fetch

PARAGRAPHS = (
    "<p>The harbour board voted on Tuesday to rebuild the eastern slipway, which has been fenced "
    "off since a winter storm lifted two of its concrete slabs.</p><p>Work should begin after the "
    "regatta and take about fourteen weeks. Until then, owners will launch from the fish quay.</p>"
)
PICTURE = '<img src="/img/drain.jpg" alt="The blocked drain" width="800" height="500">'
WORDS = "Roots had filled the drain for nine metres."
CAPTION = f"<figcaption>{WORDS}</figcaption>"
LINK = '<a href="https://social.example/share?u=https%3A%2F%2Fcourier.example%2Fa">{}</a>'
FIGURES = [
    f'{PICTURE}<div class="share-tools">{LINK.format("Share this picture")}</div>{CAPTION}',
    f"{PICTURE}{LINK.format('Share this picture')}{CAPTION}",
    f"{PICTURE}{CAPTION}{LINK.format('Share')}",
    f"{PICTURE}<figcaption>{WORDS} {LINK.format('Share')}</figcaption>",
    f'{PICTURE}<figcaption>{WORDS} <a class="share-link" href="#">Share</a></figcaption>',
    f'{PICTURE}<figcaption><p>{WORDS}</p><span class="socialShare">Share: '
    f"{LINK.format('Facebook')} {LINK.format('X')}</span></figcaption>",
    f'<a class="pin-it" href="https://social.example/pin/create/button/?url=a">Pin it</a>{PICTURE}'
    f"{CAPTION}",
    f'{PICTURE}{CAPTION}<ul><li><a href="https://social.example/intent/tweet?url=a">Tweet</a></li>'
    '<li><a href="mailto:?body=https://courier.example/a">Email</a></li></ul>',
    f'<div class="shareable has-share">{PICTURE}{LINK.format("Teilen")}</div>{CAPTION}',
    f'<div class="share-wrapper">{PICTURE}{LINK.format("分享")}</div>{CAPTION}',
    f'{PICTURE}<figcaption>{WORDS}<a href="whatsapp://send?text=a">WhatsApp</a></figcaption>',
]


def extract(figure, strategy):
    html = (
        '<title>Slipway to be rebuilt</title><nav><a href="/">Home</a> <a href="/l">Local</a></nav>'
        f"<article><h1>Slipway to be rebuilt</h1>{PARAGRAPHS}<figure>{figure}</figure>"
        f"{PARAGRAPHS.replace('e', 'a')}</article>"
    )
    url = "https://courier.example/a"
    return Fetch().extract_content(html, url=url, strategy=strategy)["content"]


@pytest.mark.parametrize("strategy", ["learned", "readability", "soup"])
@pytest.mark.parametrize("figure", FIGURES, ids=range(len(FIGURES)))
def test_only_the_share_link_goes(figure, strategy):
    assert extract(figure, strategy) == extract(PICTURE + CAPTION, strategy)
    assert "drain.jpg" in extract(figure, strategy)
    assert WORDS in extract(figure, strategy)


@pytest.mark.parametrize("strategy", ["learned", "readability", "soup"])
@pytest.mark.parametrize(
    "link",
    [
        '<a href="/markets/share?symbol=HBR">Harbour shares</a>',
        '<a href="https://files.example/share/81c2">The survey</a>',
        '<a href="https://licences.example/by-sa/4.0/">Share alike</a>',
        '<a href="mailto:ana@courier.example">Ana Ruiz</a>',
    ],
)
def test_other_links_in_a_caption_stay(link, strategy):
    words = link.partition(">")[2].partition("<")[0]
    assert words in extract(f"{PICTURE}<figcaption>{WORDS} {link}</figcaption>", strategy)
