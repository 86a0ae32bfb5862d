"""Dates in many scripts, a paper's history, and credits that are not an author's."""

import pytest

from pagewell import Page

PROSE = "<p>" + "The ferry crosses the sound twice a day, weather permitting. " * 3 + "</p>"
A, B, C, D = "3 March 2024", "5 April 2024", "20 April 2024", "9 May 2024"
REVISED, PUBLISHED = "2024-04-05", "2024-05-09"


def read(byline="", end="", after="", lang="en"):
    article = f"<article><h1>Winter ferry times</h1>{byline}{PROSE}{end}</article>"
    html = f'<html lang="{lang}"><title>Winter ferry times</title><body>{article}{after}'
    return Page("https://harbour.example/ferries/winter", html).metadata


@pytest.mark.parametrize(
    ("written", "month"),
    [
        ("الخميس، ١٤ مارس، ٢٠٢٤", 3),
        ("مارس 14، 2024", 3),
        ("14 آذار 2024", 3),
        ("14 تشرين الأول 2024", 10),
        ("14 كانون الثاني/يناير 2024", 1),
        ("14 مارس/ آذار 2024", 3),
        ("14 أيار (مايو) 2024", 5),
        ("14 إبريل 2024م", 4),
        ("14 جويلية 2024", 7),
        ("14 غشت 2024", 8),
        ("٢٠٢٤/٠٣/١٤", 3),
        ("۱۴ ژوئن ۲۰۲۴", 6),
        ("14 مارچ ، 2024", 3),
        ("14 במרץ 2024", 3),
        ("१४ सितम्बर २०२४", 9),
        ("१४ फेब्रुवारी २०२४", 2),
        ("১৪ই মার্চ, ২০২৪", 3),
        ("மார்ச் 14, 2024", 3),
        ("14 మార్చి 2024", 3),
        ("14 มีนาคม 2567", 3),
        ("๑๔ มี.ค. พ.ศ. ๒๕๖๗", 3),
        ("၂၀၂၄ ခုနှစ်၊ မတ်လ ၁၄", 3),
        ("14 մարտի, 2024", 3),
        ("14 მარტი, 2024", 3),
        ("14 ΜΑΡΤΙΟΥ 2024", 3),
        ("14 септември 2024 г.", 9),
        ("2024 m. kovo 14 d.", 3),
        ("２０２４年３月１４日", 3),
    ],
)
def test_dates_in_other_scripts(written, month):
    assert read(f"<p>{written}</p>")["published"] == f"2024-{month:02}-14"


@pytest.mark.parametrize(("lang", "month"), [("hr", 10), ("pl", 11), ("cs", 11)])
def test_a_name_of_two_months_is_read_by_the_language(lang, month):
    assert read("<p>14. listopada 2024.</p>", lang=lang)["published"] == f"2024-{month}-14"


@pytest.mark.parametrize(
    "written", ["14 رمضان 1445", "۲۴ اسفند ۱۴۰۲", "14 كتابا، 2024", "مارس 2024", "14 March 2567"]
)
def test_other_calendars_and_counts_are_not_dates(written):
    assert read(f"<p>{written}</p>", lang="ar")["published"] is None


def test_an_update_in_another_script_is_not_the_publication():
    found = read("<p>آخر تحديث: ٢٠ مارس ٢٠٢٤</p><p>نشر في ١٤ مارس ٢٠٢٤</p>", lang="ar")
    assert (found["published"], found["modified"]) == ("2024-03-14", "2024-03-20")


def each(template, *events):
    events = events or (("Submitted", A), ("Revised", B), ("Published", D))
    return "".join(template.format(label=label, day=day) for label, day in events)


HISTORIES = [
    f"<p>Submitted {A}; revised {B}; published {D}</p>",
    f"<p>Published: {D} | Revised: {B} | Submitted: {A}</p>",
    f"<p>Revised {B} · Published {D} · Submitted {A}</p>",
    f"<p>SUBMITTED {A} REVISED {B} PUBLISHED {D}</p>",
    f"<p>(Submitted on {A}, last revised on {B}, and first published on {D})</p>",
    f"<p>Received {A}, Received in revised form {B}, Accepted {C}, Available online {D}, "
    "Version of Record 1 June 2024.</p>",
    f"<p>Manuscript received {A}; revised manuscript received {B}; accepted for publication {C}. "
    f"Date of publication {D}.</p>",
    f"<p>Submission date: {A}<br>Revision date: {B}<br>Publication date: {D}</p>",
    f"<p>Received {A} / Revised 20 March 2024 / Revised {B} / Published online {D}</p>",
    f"<p>{A} (submitted); {B} (revised); {D} (published)</p>",
    f"<p>{D} published, {B} revised, {A} received</p>",
    "<p>Submitted 3/3/2024; Revised 2024-04-05; Published May 9, 2024</p>",
    "<p>Eingereicht: 3. März 2024, überarbeitet: 5. April 2024, veröffentlicht: 9. Mai 2024</p>",
    "<p>Reçu le 3 mars 2024, révisé le 5 avril 2024, mis en ligne le 9 mai 2024</p>",
    "<p>收稿日期：2024-03-03 修回日期：2024-04-05 网络出版日期：2024-05-09</p>",
    f"<p>Journal of Ferries 12 (2024) 1-20 Submitted {A}; Revised {B}; Published {D}</p>",
    f"<p>Article history: Received {A} Revised {B} Available online {D}</p>",
    f"<p>Received {A}; Editor assigned 5 March 2024; Revised {B}; Published {D}</p>",
    f"<p>Received {A}; Revised 20 March 2024 and {B}; Published {D}</p><p>1 June 2024</p>",
    f"<p>Submitted March 2024; revised {B}; published {D}</p>",
    f"<p>Submitted {A} at 10:00 am UTC; revised {B} at 3 pm; published {D}</p>",
    f"<p>Submitted for publication {A}; resubmitted {B}; published electronically {D}</p>",
    f"<dl>{each('<dt>{label}</dt><dd>{day}</dd>')}</dl>",
    f"<dl>{each('<dt>{day}</dt><dd>{label}</dd>')}</dl>",
    f"<ul>{each('<li><b>{label}</b><p><time>{day}</time></p></li>')}</ul>",
    f"<h2>Publication history</h2><ol>{each('<li><time>{day}</time><p>{label}</p></li>')}</ol>",
    f"<table>{each('<tr><th>{label}</th><td>{day}</td></tr>')}</table>",
    f"<table><tr>{each('<th>{label}</th>')}</tr><tr>{each('<td>{day}</td>')}</tr></table>",
]


@pytest.mark.parametrize("place", ["byline", "end"])
@pytest.mark.parametrize("history", HISTORIES)
def test_a_history_gives_the_published_date_and_no_earlier_one(history, place):
    found = read(**{place: history})
    assert (found["published"], found["modified"]) == (PUBLISHED, None)


@pytest.mark.parametrize(
    ("byline", "published", "modified"),
    [
        (f"<p>Submitted {A}; accepted {C}</p>", None, None),
        (f"<p>{A} (received), {C} (accepted)</p>", None, None),
        (f"<p>{D}</p><p>Received {A}; accepted {C}</p>", PUBLISHED, None),
        (f"<p>{D}</p><p>Received {A}; accepted {C}</p>Published by Quay", PUBLISHED, None),
        (f"<p>Received {A}; accepted {D}; published {D}</p>", PUBLISHED, None),
        (f"<p>Posted: {A} Last revised: {B}</p>", "2024-03-03", REVISED),
        (f"<p>Revised {A}; published {B}; updated {D}</p>", REVISED, PUBLISHED),
        (f"<p>Submitted by ana on {A}</p>", "2024-03-03", None),
        (f"<p>Submitted {A}. Updated {B}</p>", "2024-03-03", REVISED),
        (f"<p>{A} Updated {B} Posted in Ferries</p>", "2024-03-03", REVISED),
    ],
)
def test_partial_histories_and_lines_like_them(byline, published, modified):
    found = read(byline)
    assert (found["published"], found["modified"]) == (published, modified)


@pytest.mark.parametrize(
    "other",
    [
        f"<p>The plan was submitted on {A}, revised on {B} and published on {C}.</p>",
        f"<blockquote>Submitted {A}; revised {B}; published {C}</blockquote>",
        f'<div class="related"><p>Submitted {A}; revised {B}; published {C}</p></div>',
    ],
)
def test_the_history_of_another_work_is_not_the_pages(other):
    found = read(f"<p>{D}</p>", end=other)
    assert (found["published"], found["modified"]) == (PUBLISHED, None)


FOOTERS = [
    "<footer>Generated on Mon Feb 3 2025 by <a href='https://tool.example'>Papermill</a></footer>",
    "<footer><p>© 2024 by Harbour Media</p></footer>",
    "<p>Copyright 2019-2024 by Harbour Media</p>",
    "<div id='footer'>Tidewater 2.1 by Olaf Brandt</div>",
    "<div class='site-footer'>Imprint | by Studio Nord</div>",
    "<footer>Theme by <a rel='author' href='https://themes.example'>Olaf Brandt</a></footer>",
    "<div role='contentinfo'>Design: <span class='author'>Olaf Brandt</span></div>",
    "<hr><address>Generated 3 May 2024 by Docmill</address>",
    "<footer>Erzeugt am 3. Mai 2024 von Papermill</footer>",
]


@pytest.mark.parametrize("footer", FOOTERS)
def test_a_tool_or_an_owner_is_not_the_author(footer):
    assert read(after=footer)["author"] is None
    assert read('<div class="authors">Ana Ruiz</div>', after=footer)["author"] == "Ana Ruiz"


@pytest.mark.parametrize(
    "parts",
    [
        {"end": f"<footer>Posted on {A} by Ana Ruiz</footer>"},
        {"end": f"<footer>{A} by Ana Ruiz</footer>"},
        {"after": f"<footer>Posted on {A} by Ana Ruiz</footer>"},
        {"after": "<footer>By Ana Ruiz</footer>"},
        {"after": "<footer>© 2024 | Written by Ana Ruiz</footer>"},
        {"after": "<footer><a rel='author' href='/me'>Ana Ruiz</a></footer>"},
        {"byline": f"<p>Design | {A} by Ana Ruiz</p>"},
    ],
)
def test_a_footer_may_still_credit_the_author(parts):
    assert read(**parts)["author"] == "Ana Ruiz"
