"""Words by which pages name their own parts."""

import re

#: The label of a button on a block of code.
COPY_LABEL = re.compile(
    r"(?:copy(?: code| to clipboard)?|copied|copy_all|content_copy|copycopied|view raw|wrap|"
    r"expand|collapse|kopieren|copier|copiar|复制(?:代码)?|コピー)!?",
    re.IGNORECASE,
)
