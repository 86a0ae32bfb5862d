import pytest

from tests.plugins.render.support import write


def box(names, *inside):
    return f"<span class='{names}'>{''.join(inside)}</span>"


def stack(names, *layers, rows="vlist-t"):
    layers = "".join(f"<span><span class=pstrut></span>{layer}</span>" for layer in layers)
    return box(names, box(rows, box("vlist-r", box("vlist", layers), box("vlist-s", "\u200b"))))


def small(text):
    return box("sizing mtight", box("mord", text))


def displayed(*inside):
    return f"<p>{box('katex-display', box('katex', *inside))}</p>"


A, B = box("mord mathnormal", "a"), box("mord mathnormal", "b")
FRACTION = stack("mfrac", B, box("frac-line"), A)
DEEP = "vlist-t vlist-t2"


@pytest.mark.parametrize(
    ("drawing", "tex"),
    [
        (FRACTION, r"\frac{a}{b}"),
        (stack("mfrac", B, A), r"{a\atop b}"),
        (A + stack("msupsub", small("2")), "a^{2}"),
        (A + stack("msupsub", small("i"), rows=DEEP), "a_{i}"),
        (A + stack("msupsub", small("i"), small("2"), rows=DEEP), "a_{i}^{2}"),
        (stack("mord sqrt", FRACTION, box("hide-tail")), r"\sqrt{\frac{a}{b}}"),
        (stack("mop op-limits", small("i"), box("mop", "∑"), small("n")), r"\sum_{i}^{n}"),
        (stack("mop op-limits", small("n"), box("mop", "lim")) + A, r"\lim_{n}a"),
        (stack("mord accent", A, box("accent-body", "^")), r"\hat{a}"),
        (stack("mord katex-overline", A, box("overline-line")), r"\overline{a}"),
        (A + box("mrel", "\ue020") + box("mrel", "=") + box("mathbb", "R"), r"a\neq \mathbb{R}"),
        (
            box("mtable", stack("col-align-c", "1", "3"), stack("col-align-c", "2", "4")),
            r"\begin{matrix}1&2\\ 3&4\end{matrix}",
        ),
        (A + box("tag", box("mord text", "(1)")), r"a\quad (1)"),
        ("<span>" * 150 + "a", "a"),
    ],
)
def test_a_drawing_alone_gives_its_tex(drawing, tex):
    assert write(displayed(box("katex-html", drawing))) == f"$${tex}$$"


@pytest.mark.parametrize(
    "remains",
    [
        "<math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>",
        "ab",
        "a      b",
        r"ab\frac{a}{b}",
        r"a      b      \frac{a}{b}",
        "",
    ],
)
def test_whatever_is_left_of_the_mathml_the_formula_is_whole(remains):
    html = displayed(box("katex-mathml", remains), box("katex-html", FRACTION))

    assert write(html) == r"$$\frac{a}{b}$$"


def test_symbols_alone_are_all_kept():
    assert write(displayed(box("katex-mathml", "x      +      100"))) == "$$x + 100$$"


def test_a_tag_in_mathml_follows_its_formula():
    gap = "<mtd width='50%'></mtd>"
    row = f"<mtr>{gap}<mtd><mi>a</mi></mtd>{gap}<mtd><mtext>(1)</mtext></mtd></mtr>"

    assert write(displayed(f"<math><mtable>{row}</mtable></math>")) == r"$$a\quad(1)$$"
