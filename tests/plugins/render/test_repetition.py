"""What the output would say again for each link, row or line is counted before it is written."""

import pytest

from pagewell import Fetch, LimitError

LIMITS = {"max_body_bytes": 100_000, "max_table_cells": 1000, "max_elements": 1000}
SHAPES = {
    "max_body_bytes": lambda size, count: (
        f"<base href=https://site.example/{'a' * 10 * size}/>" + "<p><a href=b>Link</a>" * count
    ),
    "max_table_cells": lambda size, count: (
        f"<table><tr><th>A<th>B<tr><td rowspan=0>{'a' * size}<td>1" + "<tr><td>2" * count
    ),
    "max_elements": lambda size, count: (
        "<blockquote>" * (size // 10) + "<p>Code:<pre>" + "a\n" * 10 * count
    ),
}


@pytest.mark.parametrize("limit", SHAPES)
def test_only_the_product_of_size_and_count_is_refused(limit):
    def read(size, count):
        html = SHAPES[limit](size, count)
        return Fetch(config={"limits": LIMITS}).extract_content(html, selector="body")

    assert read(80, 2)["content"] and read(1, 200)["content"]
    with pytest.raises(LimitError, match=limit):
        read(80, 200)
