import json

import lxml.html
import pytest
from markdown_it import MarkdownIt

from pagewell import Fetch, LimitError
from tests.support.cli import pagewell

DATA = "iVBORw0KGgoAAAANSUhEUgAA" * 20
TABLE = """<div><style scoped>.dataframe td {color: red}</style><table class="dataframe">
<thead><tr><th></th><th>depth</th></tr></thead><tbody><tr><th>0</th><td>4.5</td></tr></tbody>
</table><script>load()</script></div>"""


def prose(text, **more):
    return {"cell_type": "markdown", "source": text.splitlines(keepends=True), **more}


def code(text, *outputs):
    return {"cell_type": "code", "source": text, "outputs": outputs}


def shown(data):
    return {"output_type": "display_data", "data": data}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def notebook(*cells, language="python"):
    about = {"kernelspec": {"language": language}}
    return json.dumps({"cells": cells, "metadata": about, "nbformat": 4}, indent=1)


def read(body, label="application/json", **options):
    return Fetch().extract_content(body, "https://a.example/n", label, **options)


def content(*cells, **options):
    return read(notebook(*cells), **options)["content"]


TIDES = notebook(prose("# Tides\n\nAt the *café*."), code("print(1)", printed(["1\n"])))
MARKDOWN = "# Tides\n\nAt the *café*.\n\n```python\nprint(1)\n```\n\nOutput:\n\n```\n1\n```"


@pytest.mark.parametrize(
    "label",
    ["application/json", "text/plain", "application/x-ipynb+json", "binary/octet-stream", ""],
)
def test_known_whatever_its_label(server, fetcher, label):
    result = fetcher.fetch_content(server.serve("/download", TIDES, 200, label))
    assert (result["content"], result["quality"]) == (MARKDOWN, "high")
    assert result["metadata"]["title"] == "Tides"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_local_file(tmp_path, encoding):
    (path := tmp_path / "tides.ipynb").write_bytes(TIDES.replace("\n", "\r\n").encode(encoding))
    assert pagewell("fetch", path).stdout.strip() == MARKDOWN


def test_long_metadata_may_come_first():
    about = {"colab": {}, "widgets": "x" * 9000, "kernelspec": {"name": "python3"}}
    body = json.dumps({"metadata": about, "cells": [code("1")], "nbformat": 4})
    assert read(body)["content"] == "```python\n1\n```"


def test_nbformat_3():
    outputs = [{"output_type": "pyout", "text": ["2"]}, {"output_type": "pyout", "png": DATA}]
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Sum"]},
        {"cell_type": "code", "language": "julia", "input": ["1 + 1"], "outputs": outputs},
    ]
    body = json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]})
    assert read(body)["content"] == (
        "## Sum\n\n```julia\n1 + 1\n```\n\nOutput:\n\n```\n2\n```\n\n(Picture)"
    )


def test_code_is_in_the_language_of_the_kernel_or_of_its_magic():
    cells = code("x <- 1"), code("%%bash\nls"), {"cell_type": "raw", "source": ".. note::"}
    assert read(notebook(*cells, language="R"))["content"] == (
        "```r\nx <- 1\n```\n\n```bash\n%%bash\nls\n```\n\n```\n.. note::\n```"
    )


ERROR = {"output_type": "error", "ename": "KeyError", "evalue": "'a'"}


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        ([printed("1"), printed("0%\r55%\r"), printed("100%\r\nok")], "```\n100%\nok\n```"),
        ([{**ERROR, "traceback": ["\x1b[0;31mKeyError\x1b[0m: 'a'"]}], "```\nKeyError: 'a'\n```"),
        ([ERROR], "```\nKeyError: 'a'\n```"),
        (
            [shown({"text/html": TABLE, "text/plain": "depth 4.5"})],
            "|  | depth |\n| --- | --- |\n| 0 | 4.5 |",
        ),
        ([shown({"text/latex": r"$\frac{a_1}{b}$", "text/plain": "a/b"})], r"$\frac{a_1}{b}$"),
        ([shown({"text/markdown": "**Done**", "text/plain": "<Markdown>"})], "**Done**"),
        ([shown({"text/html": "<b>Done</b>", "text/plain": "<HTML object>"})], "**Done**"),
        ([shown({"text/html": "<script>x</script>", "text/plain": "<Map>"})], "```\n<Map>\n```"),
        ([shown({"application/json": {"a": 1}})], '```json\n{"a": 1}\n```'),
        ([shown({"image/png": DATA, "text/plain": "<Figure size 6x4>"})], "(Picture)"),
    ],
)
def test_outputs(outputs, expected):
    assert content(code("", *outputs)) == f"Output:\n\n{expected}"


def test_formulas_are_not_read_as_markdown():
    text = "Let $a_1 * b_1 \\{x\\}$ cost $5 or $6.\n$$\nx\n- y \\\\\n=\nz\n$$\n\n`$a_b$`"
    assert content(prose(text)) == (
        "Let $a_1 * b_1 \\{x\\}$ cost $5 or $6.\n\n$$x - y \\\\ = z$$\n\n`$a_b$`"
    )


def test_the_end_of_one_formula_does_not_open_another():
    assert content(prose("So $$\na_1\n$$\nand $$\nb_1\n$$")) == "So\n\n$$a_1$$\n\nand\n\n$$b_1$$"


@pytest.mark.parametrize("format", ["markdown", "text", "html"])
def test_no_base64(format):
    url = f"data:image/png;base64,{DATA}"
    cells = [
        prose(f'![Chart]({url}) <img src="{url}\n{DATA}"> [file]({url}) ![b][r]\n\n[r]: {url}'),
        prose("![Map](attachment:a.png)", attachments={"a.png": {"image/png": DATA}}),
        code(f"show('{url}')", printed(url), shown({"text/html": f"<img src='{url}'>"})),
    ]
    text = content(*cells, format=format)
    assert DATA[:16] not in text
    assert all(words in text for words in ("(Picture: Chart)", "(Picture: Map)", "file", "show("))


@pytest.mark.parametrize(
    "opening",
    ["```py\nx", "<!-- x", "<div hidden>", "<script>", "<table><tr><td>a", "$$ a", "<pre>", "<b>a"],
)
def test_one_cell_cannot_break_the_next(opening):
    source = 'a = """\n```\n````\n"""'
    text = content(prose(opening), code(source), prose("## After\n\n--> $$"))
    tree = lxml.html.fromstring(f"<main>{MarkdownIt().render(text)}</main>")
    assert tree.xpath("pre/code[@class='language-python']/text()") == [f"{source}\n"]
    assert tree.xpath("h2/text()") == ["After"]


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_text_stays_text(format):
    live = '<script>a()</script><img src=x onerror=b()> <a href="javascript:c()">d</a>'
    cells = prose(f"Use List<T>, {live} [e](javascript:f()) ${live}$"), code(live, printed(live))
    body = notebook(*cells, code("", shown({"text/html": live})), language='"><script>')
    text = read(body, format=format)["content"]
    tree = lxml.html.fromstring(text if format == "html" else MarkdownIt().render(text))
    assert not tree.xpath("//script | //@onerror | //a[contains(@href, 'script')]")
    assert "List<T>" in tree.text_content()
    assert live in tree.text_content()


def test_a_damaged_notebook_gives_its_source_and_says_so():
    result = read(notebook(code("tide()", shown({"image/png": DATA})))[:-40])
    assert "the notebook is damaged" in result["metadata"]["reason"]
    assert "tide()" in result["content"]
    assert DATA[:16] not in result["content"]


def test_limits():
    small = Fetch(config={"limits": {"max_elements": 1000}})
    with pytest.raises(LimitError, match="over 100 cells"):
        small.extract_content(notebook(*[code("1")] * 101))
    with pytest.raises(LimitError, match="too much Markdown"):
        content(prose(f"[a]: /{'x' * 50_000}\n\n{'[a] ' * 200}"))
    assert "deep" in content(prose(f"{'> ' * 100}deep"))


@pytest.mark.parametrize("body", ['{"cells": [1, 2]}', '{"metadata": {"kernelspec": "a"}}'])
def test_other_json_is_unchanged(body):
    result = read(body)
    assert (result["content"], result["quality"]) == (body, "high")


def test_the_source_can_be_had():
    assert read(TIDES, strategy="text")["content"] == TIDES
