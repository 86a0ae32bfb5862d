"""Made-up content of the kinds that the corpora lack, or label only in part."""

from __future__ import annotations

from collections.abc import Callable

from benchmarks.training.writer import Writer

_HEADING = "h2|h2|h3|h3.title|h4"
_SECTIONS = """NAME|SYNOPSIS|DESCRIPTION|OPTIONS|SEE ALSO|AUTHOR|COPYRIGHT|BUGS|Examples|Notes|
    Methods|Functions|Properties|Constants|Related functions|Details|Includes|License|Types"""
_FIELDS = "Parameters:|Returns:|Throws:|Since:|See also:|Default:|Type:|Deprecated|Author:|Inherits"
_ACTIONS = "Share|Reply|Copy link|Like|Report|Quote|Share this post|Permalink|回复|Antworten|Teilen"
_NETWORKS = "Tweet|Facebook|Email|Save|Print|Embed|Download|Enlarge|微博"
_SHORT_REPLIES = """Thanks!|+1|Same here.|That worked, thank you.|Any update on this?|bump|lol|
    No.|Danke!|Merci beaucoup|Gracias|谢谢分享|顶|学习了|同问|Спасибо"""


def prose(w: Writer) -> str:
    def part() -> str:
        return w.pick((_table, _bullets, _figure, _heading))(w) if w.chance(0.2) else ""

    return w.some(1, 10, lambda: f"{part()}<p>{w.text()}</p>")


def notice(w: Writer) -> str:
    return w.some(1, 2, lambda: f"<p>{w.text(3)}</p>")


def entries(w: Writer) -> str:
    """A live report, a log of changes or a timeline."""
    titled, has_actions, bulleted, stamp_last = (w.chance(p) for p in (0.6, 0.4, 0.4, 0.15))

    def entry() -> str:
        stamp = w.box("time|span.date|b|span.time", w.stamp())
        stamp = w.box("div.meta|header|p.timestamp|h3|div.date", stamp)
        text = _bullets(w) if bulleted else w.some(1, 3, lambda: f"<p>{w.text(2)}</p>")
        text = w.box("div.body|div.content|span", _heading(w) * titled + text)
        parts = (text + stamp if stamp_last else stamp + text) + _actions(w) * has_actions
        return w.box("article.update|div.entry|section.item|li.post|div.version|span", parts)

    return w.maybe(0.5, notice(w)) + w.box("div.feed|section|span", w.some(3, 14, entry))


def roundup(w: Writer) -> str:
    """A post whose point is its links to other sites."""
    annotated = w.pick((0, 0, 0.5, 1))

    def item() -> str:
        link = w.link(w.words(3, 10), f"https://{w.identifier()}{w.number(1, 99)}.example/")
        return w.box("li|li|li|p", link + w.maybe(annotated, f" – {w.words(2, 14)}"))

    lists = w.some(1, 5, lambda: w.maybe(0.8, _heading(w)) + w.box("ul|ol", w.some(2, 9, item)))
    return notice(w) + lists + w.maybe(0.3, notice(w))


def index(w: Writer) -> str:
    """A page that lists other pages."""
    described, nested, numbered = w.pick((0, 0, 0.7, 1)), w.pick((0, 0.3)), w.chance(0.3)
    name = w.pick((w.identifier, lambda: w.words(1, 7), lambda: w.words(3, 10)))
    outer, row, between = w.pick(
        (("ul", "<li>", " — "), ("dl", "<dt>", "<dd>"), ("table", "<tr><td>", "<td>"))
    )

    def item() -> str:
        link = w.link(f"{w.number(1, 9)}.{w.number(1, 9)} " * numbered + name())
        more = w.maybe(described, between + w.sentence()) + w.maybe(nested, w.links(1, 5, 5))
        return row + link + more

    def group() -> str:
        return w.maybe(0.6, _heading(w)) + f"<{outer}>{w.some(4, 25, item)}</{outer}>"

    listed = w.box("span|span|div.toc|div.contents|div.menu|div.index", w.some(1, 4, group))
    return w.maybe(0.6, notice(w)) + listed


def catalogue(w: Writer) -> str:
    """Rows of a few short fields, such as endpoints, downloads or events, under their headings."""
    tag = w.one_of("GET,PUT,POST,DELETE|PDF,ZIP,CSV|new,stable,beta|Mon,Wed,Sat|fn,const,type")
    to, linked_headings = w.one_of("#|/"), w.chance(0.4)
    fields: list[Callable[[], str]] = [
        lambda: w.box("div.badge|span.kind|b|div.type", w.pick(tag.split(","))),
        lambda: w.box("div.name|div.path|code", w.link(w.habit("/|||") + w.identifier(), to)),
        lambda: w.box("div.summary|p|div.description", w.words(2, 8)),
        lambda: w.box("div.date|span.size|div.info", w.stamp()),
    ]
    fields = [field for field in fields if w.chance(0.7)] or fields

    def row() -> str:
        return w.box("div.row|div.item|li|div.operation", " ".join(field() for field in fields))

    def group() -> str:
        title = w.link(w.words(1, 2), "#") if linked_headings else w.words(1, 3)
        return w.box("section|div.group|span", w.box(_HEADING, title) + w.some(2, 8, row))

    return w.maybe(0.8, notice(w)) + w.box("div.list|section|span", w.some(1, 5, group))


def reference(w: Writer) -> str:
    """An interface's reference, or a manual page."""
    linked, as_list, headed = w.pick((0, 0.5, 1)), w.chance(0.4), w.chance(0.5)

    def name() -> str:
        return w.link(w.identifier(), w.one_of("#|/")) if w.chance(linked) else w.identifier()

    def signature() -> str:
        arguments = ", ".join(f"{name()} {w.identifier()}" for _ in range(w.number(1, 4) - 1))
        return w.box("code|span.sig|b|tt", f"{name()} {name()}({arguments})")

    def field() -> str:
        label, value = w.one_of(_FIELDS), w.pick((name, w.sentence, w.stamp))()
        return f"<dl><dt>{label}<dd>{value}</dl>" if headed else f"<p><b>{label}</b> {value}</p>"

    def member() -> str:
        text = w.maybe(0.85, notice(w)) + w.maybe(0.5, w.some(1, 3, field))
        text += w.maybe(0.15, f"<pre>{w.identifier()} = {w.identifier()}(1)\n</pre>")
        if as_list:
            return f"<dl><dt id={w.identifier()}>{signature()}<dd>{text}</dl>"
        head = w.box("h3|h4|div.name", w.identifier()) * headed
        head += w.box("pre|div.signature|p.src|div.proto|h4", signature())
        return w.box("div.member|section.detail|span", head + w.box("div.doc|span", text))

    def summary() -> str:
        return f"<table>{w.some(2, 12, lambda: f'<tr><td>{name()}<td>{signature()}')}</table>"

    def section() -> str:
        shapes: tuple[Callable[[], str], ...] = (
            lambda: w.some(1, 8, member),
            lambda: w.some(1, 8, member),
            summary,
            lambda: prose(w),
            lambda: f"<p>{', '.join(name() for _ in range(w.number(1, 6)))}</p>",
            lambda: f"<p>{w.identifier()} - {w.words(3, 9)}</p>",
        )
        title = w.box(_HEADING, w.one_of(_SECTIONS))
        return w.box("section|div.section|div.refsect|span", title + w.pick(shapes)())

    contents = w.box("div.toc|div.contents|nav.toc|div", w.links(3, 14, 4, w.one_of("#|#|/")))
    return w.maybe(0.25, contents) + w.maybe(0.5, notice(w)) + w.some(1, 6, section)


def instructions(w: Writer) -> str:
    """Steps, and beside them what they need: ingredients, tools or key facts."""
    ticked, linked = w.chance(0.3), w.pick((0, 0, 0.4))

    def need() -> str:
        what = w.words(1, 4).lower()
        what = w.link(what) if w.chance(linked) else what
        line = f"{w.number(1, 500)} {w.one_of('g|ml|tbsp|cups|oz|x|mm|kg|tsp||')} {what}"
        return f"<li><label><input type=checkbox>{line}</label>" if ticked else f"<li>{line}"

    title = w.one_of(f"Ingredients|You will need|Materials|Zutaten|At a glance|{w.words(1, 2)}")
    needs = w.box(_HEADING, title) + w.maybe(0.4, f"<p>{w.words(1, 2)} {w.number(2, 60)}</p>")
    needs += f"<ul>{w.some(3, 14, need)}</ul>" + w.maybe(0.3, _actions(w))
    needs = w.box("aside|aside.sidebar|aside.facts|div.ingredients|div.side|section", needs)
    steps = _heading(w) + f"<ol>{w.some(2, 8, lambda: f'<li>{w.text(2)}')}</ol>"
    parts = [needs, w.box("section|div.steps|div.instructions|span", steps)]
    return notice(w) + w.box("div.grid|div.recipe|span", "".join(parts[:: w.pick((1, 1, -1))]))


def thread(w: Writer) -> str:
    """A question and its replies, which many forums call comments."""
    people = _people(w, w.one_of("/user/|/u/|/members/|/profile/|/@"))
    if w.chance(0.5):
        return w.some(2, 12, lambda: _post(w, people, 0))
    opening = w.maybe(0.6, w.box("div.author|div.byline", w.pick(people)))
    opening += w.box("div.question|div.message|div.text|div.body", notice(w))
    nested = w.pick((0, 0.4))
    replies = w.some(2, 12, lambda: _post(w, people, nested))
    return opening + w.box("div.comments|div.replies|section.answers|div.comment-list", replies)


def comments(w: Writer) -> str:
    """What readers wrote under a post. It is not content."""
    people = _people(w, w.one_of("||https://blog.example/"))
    people = [f"{each} {verb}" for verb in [w.one_of("|says:|said...|schrieb:")] for each in people]
    title = w.one_of("Comments|Responses|thoughts on this|Replies|Kommentare|comentarios|条评论")
    posts = w.some(1, 8, lambda: _post(w, people, 0.15))
    form = "<h3>Leave a reply</h3><form><label>Name</label><input><button>Post</button></form>"
    parts = w.box(_HEADING, f"{w.number(1, 30)} {title}") + posts + w.maybe(0.5, form)
    return w.box("div.comments|section.comments-area|div.feedback|div.reactions|div", parts)


def _people(w: Writer, profiles: str) -> list[str]:
    names = [w.pick((w.identifier(), w.words(1, 2))) for _ in range(6)]
    return [w.link(name, profiles) if profiles else name for name in names]


def _post(w: Writer, people: list[str], nested: float) -> str:
    head = w.box("div.author|div.meta|header|div.comment-meta", f"{w.pick(people)} {_time(w)}")
    text = w.some(1, 3, lambda: f"<p>{w.text(3)}</p>")
    text = w.pick((text, text, f"<p>{w.sentence()}</p>", f"<p>{w.one_of(_SHORT_REPLIES)}</p>"))
    text = w.box("div.comment-body|div.message|div.content|div.text|div.comment", text)
    answer = _post(w, people, nested / 2) if w.chance(nested) else ""
    kinds = "div.comment|li.comment|article.post|div.reply|x-comment|div.item"
    return w.box(kinds, head + text + _actions(w) + answer)


def _time(w: Writer) -> str:
    return w.box("time|span.date|small", w.stamp())


def _actions(w: Writer) -> str:
    form = w.habit('<button>{}</button>|<a href="#">{}</a>|<a href="https://s.example/">{}</a>')
    labels = [w.habit(_ACTIONS), w.habit(_NETWORKS)][: int(w.habit("1|1|2"))]
    actions = "".join(w.box("span|span|li", form.format(label)) for label in labels)
    kinds = "div.actions|div.share|footer|div.tools|ul.social|div.sharing"
    return w.box(kinds, actions, content=False)


def _heading(w: Writer) -> str:
    return w.box("h2|h2|h3|h3.title|h4|p.label|strong.subhead", w.words(1, 6))


def _bullets(w: Writer) -> str:
    return f"<ul>{w.some(1, 6, lambda: f'<li>{w.pick((w.sentence(), w.words(2, 8)))}')}</ul>"


def _table(w: Writer) -> str:
    figures = w.number(1, 4)

    def row() -> str:
        return f"<tr><td>{w.words(1, 3)}" + w.some(
            figures, figures, lambda: f"<td>{w.number(1, 999)}"
        )

    return f"<table>{w.some(2, 10, row)}</table>"


def _figure(w: Writer) -> str:
    caption = f"<figcaption>{w.sentence()}</figcaption>"
    return f'<figure><img src="/a.jpg">{w.maybe(0.5, _actions(w))}{caption}</figure>'
