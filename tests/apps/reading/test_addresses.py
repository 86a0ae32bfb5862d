import pytest

from pagewell.reading import Document

CODE = (
    "`[a](/b)` ``![a`](/b)``\n\n```md\n[a](/b)\n```\n\n    [a](/b)\n\n- ~~~\n  <img src=a>\n  ~~~\n"
)
PLAIN = r"\[a\](/b) $f[n](x)$ a[1][2] [x] <https://a.example/> text[^1]" "\n\n[^1]: /note"


@pytest.mark.parametrize(
    ("markdown", "no_links", "no_images", "neither"),
    [
        ("[a](/b) ![c](/d.png)", "a ![c](/d.png)", "[a](/b) ", "a "),
        ("[![c](/d.png)](/b)", "![c](/d.png)", "", ""),
        ("[![c](/d.png) a](/b)", "![c](/d.png) a", "[ a](/b)", " a"),
        (r'[\[1\] `x]` *y*](/b_(c) "T")', r"\[1\] `x]` *y*", None, r"\[1\] `x]` *y*"),
        ("| [a](/b) |\n|---|\n| ![c](/d) |", "| a |\n|---|\n| ![c](/d) |",
         "| [a](/b) |\n|---|\n|  |", "| a |\n|---|\n|  |"),
        ("> - [a\n>   b](/c)", "> - a\n>   b", None, "> - a\n>   b"),
        ("[# 1](/b)", r"\# 1", None, r"\# 1"),
        ("[a][B] ![c]\n\n[b]: /b\n[c]: /c", "a ![c]\n\n\n[c]: /c", "[a][B] \n\n[b]: /b\n",
         "a \n\n\n"),
        ('<a href="/b">a</a><img\nsrc="/c">', 'a<img\nsrc="/c">', '<a href="/b">a</a>\n', "a\n"),
        (CODE, None, None, None),
        (PLAIN, None, None, None),
    ],
)  # fmt: skip
def test_addresses_go_and_words_code_and_lines_stay(markdown, no_links, no_images, neither):
    flags = [{"links": False}, {"images": False}, {"links": False, "images": False}]
    expected = [markdown if text is None else text for text in (no_links, no_images, neither)]
    assert [Document(markdown, **each).content for each in flags] == expected
