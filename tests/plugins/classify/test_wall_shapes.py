"""Slider checks, listings that are gone, and the pages that only resemble them."""

import pytest

from pagewell import Fetch

MENU = "<nav>" + "".join(f'<a href="/c/{n}">Department {n}</a>' for n in range(12)) + "</nav>"
STORY = (
    "<p>I spent most of Saturday taking the old lathe apart, and laying every washer on a sheet of "
    "newspaper in the order it came off.</p><p>The bearings turned out to be fine. The noise came "
    "from a loose pulley, and a new grub screw has cured it completely.</p>"
)
CARDS = "<h2>You may also like</h2>" + "".join(
    f'<div class="card"><h3><a href="/i/{n}">Oak table number {n}</a></h3><p>Solid oak, seats '
    f"{n + 2}, with a few marks on one leg. Collection from the harbour on any weekday evening.</p>"
    f"<span>£{n + 1}40</span></div>"
    for n in range(30)
)
LINKS = "".join(f'<li><a href="/i/{n}">Oak table {n}</a> £{n + 1}40</li>' for n in range(8))
TURNSTILE = (
    '<div class="cf-turnstile"></div>'
    '<script src="https://challenges.cloudflare.com/turnstile/v0/api.js"></script>'
)


def page(title, body, menu=MENU):
    return f"<title>{title} | Market</title>{menu}<main><h1>{title}</h1>{body}</main>"


def reason(html):
    fetcher = Fetch(config={"plugins": {"learned": {"min_confidence": 0}}})
    return fetcher.extract_content(html, url="https://market.example/i/77")["metadata"]["reason"]


CHECKS = [
    page("Market", "<p>Please slide to verify.</p><p>This keeps your account safe.</p>"),
    page("Market", "<p>Drag the slider to the right to complete the puzzle.</p><p>Refresh</p>"),
    page("Verify to continue", "<p>Drag the puzzle piece into place.</p><p>Report a problem</p>"),
    page("Market", "<p>Slide right to complete the puzzle</p><p>Reference 81c2-77aa</p>"),
    page("Before we continue", "<p>Press &amp; Hold</p><p>Reference ID 81c2-77aa</p>"),
    page("Market", "<p>Please press and hold the button until it is verified.</p>"),
    page("Market", "<p>Press and hold to continue</p>"),
    page("Quick check", "<p>Hold the button to show that you are a person.</p>"),
    page(
        "Market",
        "<p>Sorry, we have noticed that many requests come from the network that you are using, "
        "and we want to keep the shop fair for everybody.</p><p>Move the slider until the picture "
        "is upright to continue.</p><p>If it does not work, turn off your VPN and try again.</p>",
    ),
    page("验证码拦截", "<p>亲，请拖动下方滑块完成验证</p><p>通过验证以确保正常访问</p>"),
    page("集市", "<p>请按住滑块，拖动到最右边</p><p>点我反馈</p>"),
    page("集市", "<p>向右滑动滑块填充拼图</p>"),
    page("市集", "<p>請拖曳滑塊完成拼圖</p>"),
    page("集市", "<p>请长按按钮完成验证</p>"),
    page("集市", "<p>请依次点击图中的文字完成验证</p>"),
    *(
        page("Tori", f"<p>Vedä oikealle jatkaaksesi.</p><div {name}><span>»</span></div>", menu="")
        for name in (
            'class="geetest_holder"',
            'id="nc_1_wrapper" class="nc_wrapper"',
            'class="slide-verify"',
            'id="dragVerify"',
            'class="puzzle-challenge"',
        )
    ),
    page("Tori", f"<p>Odota hetki.</p>{TURNSTILE}", menu=""),
]
GONE = [
    page("Harbour pilot", "<p>This job is no longer available.</p><p>Browse similar jobs.</p>"),
    page("Harbour pilot in Marlow Sound", f"<p>This job posting has expired.</p>{CARDS}"),
    page("Careers", "<p>Sorry, this position has been filled. Thank you for your interest.</p>"),
    page("Careers", "<p>The job you are looking for is no longer open.</p>"),
    page("This listing has ended", f"<p>Here are some others.</p><ul>{LINKS}</ul>"),
    page("Oak table", f'<div role="alert">This ad has been deleted by the seller.</div>{CARDS}'),
    page("Oak table", "<p>Unfortunately, the item you're looking for is no longer for sale.</p>"),
    page("Product no longer available", CARDS),
    page(
        "3 bedroom house, Quay Street",
        "<p>This property has been removed by the agent.</p><p>It may have been sold, or taken off "
        f"the market for a while. Set up an alert to hear of similar homes nearby.</p>{CARDS}",
    ),
    page("Quay Street flat", "<p>We're sorry, but this property is no longer on the market.</p>"),
    page("Harbour pilot", f"<p>No longer accepting applications</p>{CARDS}"),
    page("Oak table", f"<p>This item has been sold.</p>{CARDS}"),
    page("Oak table", f"<p>Sorry, this listing is no longer available on Market.</p>{CARDS}"),
    f"{MENU}<div>This ad is no longer available</div><div><h1>Similar ads</h1>{CARDS}</div>",
    page("Video unavailable", "<p>This video has been removed by the uploader.</p>"),
    page("Ferry in a storm", f"<p>This video isn't available anymore</p><ul>{LINKS}</ul>"),
    page("Eichentisch", f"<p>Diese Anzeige ist leider nicht mehr verfügbar.</p>{CARDS}"),
    page("Table en chêne", f"<p>Cette annonce n'est plus disponible.</p>{CARDS}"),
    page("Mesa de roble", f"<p>Este anuncio ya no está disponible.</p>{CARDS}"),
    page("橡木餐桌", f"<p>很抱歉，该商品已下架。</p>{CARDS}"),
    page("港口领航员", "<p>该职位已关闭</p><p>看看其他职位</p>"),
]
GENUINE = [
    page("Quieting the lathe", f"{STORY * 2}<form><textarea></textarea>{TURNSTILE}</form>", ""),
    page("Quieting the lathe", f'{STORY}<form><input type="email">{TURNSTILE}</form>', ""),
    page("Quieting the lathe", f"{STORY * 3}<form>{TURNSTILE}<button>Like</button></form>", ""),
    page("Quieting the lathe", f"<article>{STORY}</article><aside>{TURNSTILE}</aside>", ""),
    page(
        "Quieting the lathe",
        f'{STORY}<form><textarea></textarea></form><script src="/js/challenge.js"></script>',
        "",
    ),
    page(
        "Quieting the lathe",
        f'{STORY}<form><textarea></textarea><p>Slide to verify</p><div class="slide-verify">',
        "",
    ),
    page("The lathe", f'<p>Drag the slider to compare.</p><div class="slider"></div>{STORY}', ""),
    page("Reset the router", "<p>Press and hold the button for ten seconds to reset it.</p>"),
    page("Pair the remote", "<p>Press and hold the button to continue pairing your remote.</p>"),
    page("Daily jigsaw", f"<p>Drag the pieces to complete the puzzle.</p>{STORY}"),
    page("Why sliders fail", f"<p>Many sites say “slide to verify”.</p>{STORY}"),
    page("调节亮度", "<p>打开设置，向右拖动滑块即可调高屏幕亮度，向左则会调低。</p>"),
    page("Ferry film taken down", f"<p>The video has been removed by the council.</p>{STORY}"),
    page("What “This job is no longer available” means", STORY),
    page("This job is no longer available", STORY * 3),
    page("Quieting the lathe", f"{STORY}<div>This video is no longer available.</div>"),
    page("Oak table", f"<p>This item is no longer available in walnut.</p><p>£140</p>{CARDS}"),
    page("Harbour pilot", f"<p>This job has expired.</p>{STORY * 3}"),
    page("Lathe", f"<p>This item is not available.</p><p>£140</p>{STORY.partition('</p>')[0]}"),
    page("Saved items", f"<ul><li>This item is no longer available.</li>{LINKS}</ul>"),
    page("Oak table", f"<p>This item is sold by Harbour Joinery.</p><p>£140</p>{CARDS}"),
]


@pytest.mark.parametrize("html", CHECKS, ids=range(len(CHECKS)))
def test_slider_puzzle_and_hold_checks_are_low(html):
    assert "bot check" in (reason(html) or "")


@pytest.mark.parametrize("html", GONE, ids=range(len(GONE)))
def test_a_listing_that_is_gone_is_low(html):
    assert "error message" in (reason(html) or "")


@pytest.mark.parametrize("html", GENUINE, ids=range(len(GENUINE)))
def test_pages_that_resemble_them_are_not_walls(html):
    assert "not the content" not in (reason(html) or "")
