"""HTML tags as small integers, so that a question about every node is one table look-up."""

from __future__ import annotations

import numpy as np

from pagewell_plugins.learned.arrays import Flags

_BLOCK_LEVEL = (
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol p pre section select summary table tbody td textarea tfoot th thead tr ul"
)
_INLINE = (
    "a audio b br cite code em font i iframe img input label math option picture small span "
    "strong sup svg time video"
)

#: Text nodes have the empty name. Comments and unlisted tags are "other".
NAMES = ("", "other", *_BLOCK_LEVEL.split(), *_INLINE.split())
CODES = {name: code for code, name in enumerate(NAMES)}
OTHER = CODES["other"]


def among(names: str) -> Flags:
    """Return a table that is true at the codes of these tags."""
    table = np.zeros(len(NAMES), bool)
    table[[CODES[name] for name in names.split()]] = True
    return table


BLOCK_LEVEL = among(_BLOCK_LEVEL)
HEADING = among("h1 h2 h3 h4 h5 h6")
