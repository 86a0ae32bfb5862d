"""Pictures, as the real MCP client gets them."""

import base64
import io

import pytest
from PIL import Image

from pagewell import UnsupportedContentError
from pagewell.server.mcp.pictures import MOST_BYTES
from tests.apps.server.test_mcp import converse, converse_in_process, fetch
from tests.support.pages import ARTICLE


def picture(kind):
    Image.new("RGB", (40, 30), "teal").save(file := io.BytesIO(), kind)
    return file.getvalue()


def test_each_kind_is_told_by_its_bytes_and_downloaded_once(server):
    async def conversation(client):
        for kind in ("png", "jpeg", "gif", "webp"):
            for label in ("image/png", "application/octet-stream", "text/html", ""):
                server.requests.clear()
                url = server.serve(f"/{kind}", data := picture(kind), 200, label)
                words, image = (await client.call_tool("fetch", {"url": url})).content
                assert (image.type, image.mime_type) == ("image", f"image/{kind}")
                assert base64.b64decode(image.data) == data
                assert url in words.text
                assert server.paths == [f"/{kind}"]
        prompt = await client.get_prompt("fetch", {"url": url})
        assert [message.content.type for message in prompt.messages] == ["text", "image"]

    converse(conversation, "--allow-private")


@pytest.mark.parametrize(
    ("body", "label", "cause"),
    [
        (picture("png") + bytes(MOST_BYTES), "image/png", "at most 3,750,000"),
        (picture("png")[:-20], "image/png", "damaged"),
        (picture("jpeg")[:-20], "image/jpeg", "damaged"),
        (picture("gif")[:-20], "image/gif", "damaged"),
        (picture("webp")[:-20], "image/webp", "damaged"),
        (picture("bmp"), "image/bmp", "no PNG, JPEG, GIF or WebP"),
        (b"<svg></svg>", "image/svg+xml", "no PNG, JPEG, GIF or WebP"),
    ],
    ids=["large", "png", "jpeg", "gif", "webp", "bmp", "svg"],
)
def test_what_cannot_be_returned_gets_a_clear_error(server, body, label, cause):
    async def conversation(client):
        assert cause in await fetch(client, server.serve("/", body, 200, label), fails=True)

    converse_in_process(conversation)


def test_the_address_policy_applies(server):
    async def conversation(client):
        await fetch(client, server.serve("/", picture("png"), 200, "image/png"), fails=True)
        assert not server.requests

    converse(conversation)


def test_no_picture_is_asked_for_and_other_callers_get_none(server, fetcher):
    async def conversation(client):
        await fetch(client, server.serve("/", ARTICLE))
        assert "image" not in server.requests[0].headers["Accept"]

    converse_in_process(conversation)
    with pytest.raises(UnsupportedContentError, match=r"binary \(image/png\)"):
        fetcher.fetch_content(server.serve("/a", picture("png"), 200, "image/png"))
