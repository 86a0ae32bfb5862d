"""Bounds on what a stranger's server can make us do: the `[limits]` table of the config."""

from __future__ import annotations

import attrs

_positive = attrs.validators.gt(0)


@attrs.frozen(kw_only=True)
class Limits:
    #: Size of any reply, after decompression.
    max_body_bytes: int = attrs.field(default=20_000_000, validator=_positive)
    #: HTTP and `<meta refresh>` redirects together.
    max_redirects: int = attrs.field(default=20, validator=attrs.validators.ge(0))
    max_elements: int = attrs.field(default=500_000, validator=_positive)
    #: Markup nested deeper is flattened, as browsers do. Its text is kept.
    max_depth: int = attrs.field(default=200, validator=_positive)
    #: Cells in a page's tables, once spans are filled in.
    max_table_cells: int = attrs.field(default=1_000_000, validator=_positive)
