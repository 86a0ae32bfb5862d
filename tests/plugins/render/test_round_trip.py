"""Generated HTML, written as Markdown and parsed back, keeps its text and its structure."""

import html
import os
import random

import turbohtml

from benchmarks.structure import differences
from tests.plugins.render.support import live_parts, read_back, write

SYNTAX = r"""
    plain word é 汉字 a_b snake_case 1. 2) - + * ** _ __ # ## > = === --- ` `` ``` ~~ ~ [ ] [a](b)
    ![a](b) ( ) | \ \_ & &amp; &#35; <b> </p> <!-- : ! . “ ” [^1] [x]: <javascript:alert(1)>
"""
WORDS = [*SYNTAX.split(), "<script>alert(1)</script>", "<img src=x onerror=alert(1)>"]
BLOCK_MARKS = {"blockquote", "ul", "ol", "li", "h2", "pre", "table", "tr", "th", "td"}
COUNTED = {"li", "th", "td"}
INLINE_MARKS = {"strong", "em", "del", "code", "a"}

DOCUMENTS = int(os.environ.get("PAGEWELL_FUZZ_PAGES", "400"))


class Author(random.Random):
    def several(self, make, *arguments, joint=""):
        return joint.join(make(*arguments) for _ in range(self.choice((1, 1, 2, 3))))

    def text(self):
        words = self.several(lambda: self.choice(WORDS) + self.choice(("", " ")))
        return html.escape(self.choice(("", " ")) + words)

    def phrase(self, depth=0):
        tag = self.choice(("", "", "code", "strong", "em", "del") if depth < 3 else ("",))
        inner = self.text() if tag in ("", "code") else self.several(self.phrase, depth + 1)
        return f"<{tag}>{inner}</{tag}>" if tag else inner

    def line(self):
        link = '<a href="https://a.example/x_y?a=1&amp;b">{}</a>'
        return self.several(lambda: self.choice(("{}", "{}", link)).format(self.phrase()))

    def block(self, depth=0):
        tag = self.choice(("p", "p", "h2", "pre", "table", "blockquote", "ul", "ol")[: 8 - depth])
        if tag == "p":
            tag = self.choice(("p", "div"))
            inner = self.several(self.line, joint="<br>")
        elif tag == "h2":
            inner = self.line()
        elif tag == "pre":
            inner = "x\n" + self.several(self.text, joint="\n")
        elif tag == "table":
            inner = "<tr><th>{}<th>{}<tr><td>{}<br>{}<td>{}".format(*(self.line() for _ in "12345"))
        elif tag == "blockquote":
            inner = self.several(self.block, depth + 1)
        else:
            inner = self.several(lambda: f"<li>{self.several(self.block, depth + 1)}</li>")
        return f"<{tag}>{inner}</{tag}>"


def documents():
    authors = map(Author, range(DOCUMENTS))
    return [f"<title>Title</title>{author.several(author.block)}" for author in authors]


def characters(tree):
    """Each visible character, with the blocks and the emphasis around it."""
    found = []
    for node in tree.descendants:
        if isinstance(node, turbohtml.Text):
            around = [each for each in node.ancestors if isinstance(each, turbohtml.Element)]
            blocks = [place(each) for each in around if each.tag in BLOCK_MARKS]
            marks = {(e.tag, e.attr("href")) for e in around if e.tag in INLINE_MARKS}
            marks = set() if ("pre", 0) in blocks else marks
            found += [(c, blocks, marks) for c in node.data if not c.isspace()]
    return found


def place(element):
    if element.tag not in COUNTED:
        return element.tag, 0
    return element.tag, sum(isinstance(e, turbohtml.Element) for e in element.previous_siblings)


def words(tree):
    for element in tree.select("br, p, li, td, th, h2, pre"):
        element.insert_before(turbohtml.Text(" "))
        element.insert_after(turbohtml.Text(" "))
    return tree.text.split()


def check_markdown(source):
    original = turbohtml.parse(source).select_one("body")

    again = read_back(write(source))
    for struck in again.select("s"):
        struck.tag = "del"

    assert characters(again) == characters(original), source
    assert code(again) == code(original), source
    assert live_parts(again) == [], source
    # Touching boxes may gain a space, but words are never run together.
    assert len(words(again)) >= len(words(original)), source


def code(tree):
    return [block.text.rstrip() for block in tree.select("pre")]


def test_markdown_keeps_text_and_structure():
    for source in documents():
        check_markdown(source)


def test_markdown_has_the_structure_of_the_html_format():
    for source in documents():
        assert differences(write(source), write(source, "html")) == [], source


def test_text_and_html_keep_every_character():
    for source in documents():
        original = turbohtml.parse(source).select_one("body")
        fragment = turbohtml.parse_fragment(write(source, "html"))

        assert "".join(write(source, "text").split()) == "".join(original.text.split()), source
        assert characters(fragment) == characters(original), source
