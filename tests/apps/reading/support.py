import itertools
import re

from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")

MANUAL = """\
# Tide manual

A guide to the gauge.

## Install

Unpack the gauge and bolt it to the wall.

### Linux

```sh
# not a heading
apt install gauge
```

### Windows

Run the installer.

## Using `gauge` with [C++](https://example.com/cpp)

Calibrating takes a full tide. The calibration is stored in the float.

### Linux

The readings appear under /dev.

## Getting started

Café owners on the quay read the dial each morning.
"""


def long_page(length):
    """HTML whose content is over `length` characters, and the marks that it holds, in order."""
    sections, size = [], 0
    while size < length:
        n = len(sections)
        code = "\n".join(f"    level[{i}] = read('mark-{n}-c{i}')" for i in range(12))
        rows = "".join(f"<tr><td>mark-{n}-r{i}</td><td>{i}.5 m</td></tr>" for i in range(10))
        text = f"The tide at mark-{n}-p rose over the steps, and the boats swung round. " + (
            "The keeper wrote the height in the book, as the keepers before had done. " * 8
        )
        sections.append(
            f"<h2>Station {n}</h2><p>{text}</p><pre><code>{code}</code></pre>"
            f"<table><tr><th>Mark</th><th>Height</th></tr>{rows}</table>"
        )
        size += len(text) + len(code) + 200
    html = f"<title>Tides</title><main><article><h1>Tides</h1>{''.join(sections)}</article></main>"
    return html, marks(html)


def marks(text):
    return re.findall(r"mark-\d+-\w+", text)


def assert_stands_alone(text):
    """No fence is left open, and no table row is left without its table."""
    tokens = PARSER.parse(f"{text}\n\nsentinel")
    assert tokens[-2].content == "sentinel", text
    for token, inline in itertools.pairwise(tokens):
        if token.type == "paragraph_open":
            assert not re.search(r"^\|", inline.content, re.MULTILINE), text
