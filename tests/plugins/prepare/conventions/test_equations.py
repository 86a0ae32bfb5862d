import pytest

from pagewell import Page
from tests.plugins.render.support import write


def math(tex):
    return f"<math alttext='{tex}'></math>"


WHOLE = math("a = b")
EQUATIONS = {
    "latexml": f"<table class=ltx_eqn_table><tr><td><td>{WHOLE}<td><td><span>(1)</span></table>",
    "latexml, aligned": "<table class=ltx_eqn_table><tr><td>"
    + math(r"\displaystyle a")
    + f"<td>{math('=')}<td>{math('b')}<td>(1)</table>",
    "latexml, in spans": f"<span class=ltx_equation><span>{WHOLE}</span><span>(1)</span></span>",
    "mediawiki": f"<table class=numblk><tr><td>{WHOLE}<td><td><b>1</b></table>",
    "mediawiki, with a rule": f"<table><tr><td>{WHOLE}<td><table><tr><td>&nbsp;</table>"
    "<td>(<b>1</b>)</table>",
    "sphinx": "<div class=math><span class=eqno>(1)<a href=#e>¶</a></span>\\[a = b\\]</div>",
    "pubmed central": f"<table class=disp-formula><tr><td>{WHOLE}<td class=label>[1]</table>",
    "springer": "<div class=c-article-equation><div>$$a = b$$</div><div>(1)</div></div>",
    "elsevier": f"<span class=formula><span class=label>(1)</span>{WHOLE}</span>",
    "a bare table": "<table><tr><td>(1)<td>\\(a = b\\)</table>",
}


@pytest.mark.parametrize("shape", EQUATIONS)
def test_an_equation_is_one_formula_with_its_number(shape):
    assert write(f"So {EQUATIONS[shape]} holds.") == "So\n\n$$a = b \\quad (1)$$\n\nholds."


def test_each_row_of_a_group_is_an_equation_and_words_between_them_stay():
    html = (
        f"<table class=ltx_eqn_table><tr><td>{math('a')}<td>{math('=b')}<td>{math('c=d')}"
        f"<tr><td>and so<td>{math('x')}<tr id=E2><td>{WHOLE}<td>(A.2)</table>"
    )

    assert write(html).split("\n\n") == [
        r"$$a =b \quad c=d$$",
        "and so $x$",
        r"$$a = b \quad \text{(A.2)}$$",
    ]
    assert Page(None, html).dom.select_one("#E2")


@pytest.mark.parametrize(
    "rows",
    [
        f"<tr><td>{math('x')}<td>{math('y')}<tr><td>{math('u')}<td>{math('v')}",
        f"<tr><td>{math('x')}<td>1<tr><td>{math('y')}<td>2",
        f"<tr><td>Area<td>{WHOLE}<td>(1)<tr><td>Mass<td>{WHOLE}<td>(2)",
        f"<tr><th>Law<th>Source<tr><td>{WHOLE}<td>(1)<tr><td>{WHOLE}<td>(2)",
        f"<tr><td>{math('x')}<td>(0.05)<tr><td>{math('y')}<td>(0.12)",
        "<tr><td>$5<td>(1)<tr><td>$6<td>(2)",
    ],
)
def test_a_table_of_data_with_maths_in_it_stays_a_table(rows):
    assert "| --- |" in write(f"<table>{rows}</table>")
