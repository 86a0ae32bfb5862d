"""What the well-known classes of CSS frameworks mean, for pages that link to their style sheet."""

from __future__ import annotations

from pagewell_plugins.prepare.visible.declarations import Block, read_block

_GONE = (
    "hidden hide d-none is-hidden u-hidden display-none ng-hide w-condition-invisible "
    "w-hidden uk-hidden tw-hidden"
)
_CLIPPED = (
    "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only "
    "element-invisible show-for-sr offscreen a-offscreen assistive-text u-visually-hidden "
    "govuk-visually-hidden usa-sr-only is-sr-only hidden-visually "
    # Icon fonts draw a picture in place of the word.
    "material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded"
)
HIDING_CLASSES = frozenset(f"{_GONE} {_CLIPPED} invisible".split())
#: Shop themes write every badge beside every price, and a class of the price switches one on.
#: Each badge is hidden inside what its selector matches.
SWITCHED = {
    f"price__badge{joint}{state}": f".price:not([class*={state}], [class*={state}] *)"
    for joint in ("-", "--")
    for state in ("sold-out", "sale")
}

_DISPLAYS = ("block", "inline", "inline-block", "flex", "inline-flex", "grid")
_STEPS = ("1", "1.5", "2", "2.5", "3", "4", "5", "6", "8")


def _stepped(*stems: str) -> str:
    return " ".join(f"{stem}-{step}" for stem in stems for step in _STEPS)


#: Of two classes that set one property, the later here wins.
_CLASSES = [
    *((f"display:{name}", f"{name} tw-{name} d-{name} is-{name}") for name in _DISPLAYS),
    *(
        (f"display:{name}", f"{size}:{name} d-{size}-{name}")
        for size in ("sm", "md", "lg", "xl")
        for name in _DISPLAYS
    ),
    ("flex-direction:column", "flex-col flex-column tw-flex-col"),
    ("flex-direction:row", "sm:flex-row md:flex-row lg:flex-row flex-md-row flex-lg-row"),
    ("margin-left:8px", _stepped("ml", "ms", "pl", "ps")),
    ("margin-right:8px", _stepped("mr", "me", "pr", "pe")),
    ("margin:0 8px", f"{_stepped('mx', 'px')} badge"),
    ("white-space:pre-wrap", "whitespace-pre-wrap whitespace-break-spaces whitespace-pre"),
    ("white-space:pre-wrap", "tw-whitespace-pre-wrap text-pre-wrap pre-wrap ws-pre-wrap"),
    ("white-space:pre-line", "whitespace-pre-line tw-whitespace-pre-line text-pre-line pre-line"),
    ("white-space:normal", "whitespace-normal whitespace-nowrap text-nowrap"),
    ("font-family:monospace", "font-mono font-monospace"),
    ("font-weight:700", "font-bold font-semibold font-extrabold font-black tw-font-bold bold"),
    ("font-weight:700", "fw-bold fw-bolder fw-semibold font-weight-bold has-text-weight-bold"),
    ("font-weight:400", "font-normal font-light fw-normal fw-light font-weight-normal"),
    ("font-style:italic", "italic fst-italic font-italic is-italic tw-italic"),
    ("font-style:normal", "not-italic fst-normal"),
    ("visibility:visible", "visible"),
    ("visibility:hidden!important", "invisible"),
    ("display:none!important", " ".join([_GONE, *SWITCHED])),
    ("position:absolute!important;clip:rect(0,0,0,0)!important", _CLIPPED),
]
#: Each class's place in the order above, and its declarations.
UTILITIES: dict[str, tuple[int, Block]] = {
    name: (place, block)
    for place, (declarations, names) in enumerate(_CLASSES)
    for block in [read_block(declarations)]
    for name in names.split()
}
