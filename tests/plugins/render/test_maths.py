import pytest

from tests.plugins.render.support import live_parts, read_back, write

KATEX = (
    "<span class=katex><math><semantics><mi>x</mi><annotation encoding=application/x-tex>x_1"
    "</annotation></semantics></math><span aria-hidden=true>x1</span></span>"
)


@pytest.mark.parametrize(
    "html",
    [
        KATEX,
        "<span class=MathJax_Preview>x1</span><script type=math/tex>x_1</script>",
        "<span class=math-inline data-math=x_1><span class=katex>x1</span></span>",
        r"<span class=mwe-math-element><span hidden><math alttext='{\displaystyle x_1}'></math>"
        "</span><img src=x.svg></span>",
        "<img class=latex alt=x_1 src=x.png>",
        "<img src='/latex.php?latex=x_1&bg=fff'>",
        r"\(x_1\)",
        "$x_1$",
    ],
)
def test_a_formula_is_its_tex_once(html):
    assert write(f"<p>Let {html} grow.") == "Let $x_1$ grow."
    assert write(f"<p>Let {html} grow.", "text") == "Let x_1 grow."


@pytest.mark.parametrize(
    "html", [f"<span class=katex-display>{KATEX}</span>", r"\[x_1\]", "$$x_1$$"]
)
def test_a_displayed_formula_has_its_own_paragraph(html):
    assert write(f"<p>So {html} holds.") == "So\n\n$$x_1$$\n\nholds."


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mfrac><mi>π</mi><msqrt><mn>2</mn></msqrt></mfrac>", r"\frac{\pi}{\sqrt{2}}"),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>", r"\sum_{i}^{n}"),
        ("<mi>sin</mi><mi>x</mi><mo>≤</mo><mtext>a bit</mtext>", r"\sin x\leq\text{a bit}"),
        ("<mover><mi>v</mi><mo>→</mo></mover>", r"\vec{v}"),
        (
            "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable>",
            r"\begin{matrix}1&2\\ 3\end{matrix}",
        ),
        ("<mrow>" * 150 + "<mi>x</mi>", "x"),
    ],
)
def test_mathml_becomes_tex(mathml, tex):
    assert write(f"<p><math>{mathml}</math>") == f"${tex}$"


def test_mathjax_drawings_become_tex():
    x, two = "<mjx-mi><mjx-c class=mjx-c1D465></mjx-c></mjx-mi>", "<mjx-mn>2</mjx-mn>"
    drawing = f"<mjx-math><mjx-msup>{x}<mjx-script>{two}</mjx-script></mjx-msup></mjx-math>"

    assert write(f"<p><mjx-container>{drawing}</mjx-container>") == "$x^{2}$"


def test_prices_and_code_are_not_formulas():
    html = "<p>From $5 to $10 for a_b, or <code>$a_b$</code>"

    assert write(html) == "From $5 to $10 for a_b, or `$a_b$`"


@pytest.mark.parametrize("tex", ["<img src=x onerror=go()>", "[a](javascript:go())", "a`b"])
def test_tex_is_no_way_to_inject_markup(tex):
    html = f"<p><script type=math/tex>{tex}</script> <code>&lt;svg onload=go()></code>"

    assert live_parts(read_back(write(html))) == []
