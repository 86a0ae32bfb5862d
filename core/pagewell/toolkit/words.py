"""Words by which pages name their own parts."""

import re

#: In a class or an id, these mark the parts of a site that stand around its content.
FURNITURE_WORDS = frozenset(
    "ad ads advert advertisement adsense breadcrumb breadcrumbs cookie cookies consent gdpr "  # noqa: SIM905
    "footer menu nav navbar navigation modal popup newsletter pager pagination related "
    "recommended recommendations sidebar social sponsor sponsored share sharing sharedaddy "
    "skiplink toolbar outbrain taboola subscribe signup drawer".split()
)
#: These mark readers' comments.
COMMENT_WORDS = frozenset(
    "comment comments commentlist disqus kommentar kommentare comentarios respond replies".split()  # noqa: SIM905
)
#: A phrase in quotation marks is mentioned, not said.
QUOTATION = re.compile(r"[\"“„«「`][^\"“”„«»「」`\n]{1,200}[\"”“»」`]")
#: The label of a button on a block of code.
COPY_LABEL = re.compile(
    r"(?:copy(?: code| to clipboard)?|copied|copy_all|content_copy|copycopied|view raw|wrap|"
    r"expand|collapse|kopieren|copier|copiar|复制(?:代码)?|コピー)!?",
    re.IGNORECASE,
)
_NAME_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_QUALIFIED = re.compile(r"\b(?:has|with|without|no|not|non)-[a-z]+")


def name_words(names: str) -> frozenset[str]:
    """Split classes and ids into words in lower case, but for those like "has-sidebar"."""
    return frozenset(word.lower() for word in _NAME_WORD.findall(_QUALIFIED.sub("", names)))
