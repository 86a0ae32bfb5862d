"""Endless sites end, and sites that only look endless are read whole."""

import calendar
import datetime
import random
import re

import pytest

from tests.support.pages import PARAGRAPHS
from tests.support.sites import page, prose

FIRST_DAY = datetime.date(2026, 1, 1)


def month_page(path, *, grid=False, days=False):
    found = re.fullmatch(r"/events/(\d+)/(\d+)(/\d+)?", path)
    if not found:
        return None
    day = datetime.date(int(found[1]), int(found[2]), 15)
    if found[3]:
        return page(f"Events on {found[3][1:]} {day:%B %Y}", text=PARAGRAPHS)
    links = [f"/events/{day + datetime.timedelta(step):%Y/%m}" for step in (-30, 30)]
    links += [f"{path}/{n}" for n in range(1, 29) if days]
    table = calendar.HTMLCalendar().formatmonth(day.year, day.month) if grid else ""
    return page(f"Events in {day:%B %Y}", links, [*PARAGRAPHS, table])


@pytest.mark.parametrize(("shape", "most"), [({}, 20), ({"grid": 1}, 25), ({"days": 1}, 90)])
def test_an_empty_calendar_ends_and_does_not_grow_by_the_run(run, site, shape, most):
    site.add("/", "/events/2026/01")
    site.generate(lambda path: month_page(path, **shape))
    rows = run()
    assert 10 < len(rows) < most
    assert "links were not followed" in run.tally.notes[0]
    assert run().keys() == run(refresh=True).keys() == rows.keys()


@pytest.mark.parametrize(
    ("link", "title"),
    [("/list?page={n}", "Page {m}"), ("/list?s={n}x", "Same"), ("list/", "At {n}")],
)
def test_endless_parameters_and_paths_end(run, site, link, title):
    def endless(path):
        m = int(re.sub(r"\D", "", path) or 0)
        return "." not in path and page(title.format(n=m, m=m), [link.format(n=m + 1)], PARAGRAPHS)

    site.generate(endless)
    run()
    assert len(site.server.requests) < 30


@pytest.mark.parametrize("refresh", [False, True])
def test_what_was_not_followed_is_recorded_and_a_new_include_takes_it_up(run, site, refresh):
    site.add("/", "/p/1")
    for n in range(1, 41):
        site.add(f"/p/{n}", f"/p/{min(n + 1, 40)}", title=f"{n}", text=[*PARAGRAPHS, f"Page {n}"])
    rows = run(include=["/*"])
    assert rows["/"]["not_followed"] == {f"{site.origin}/p/{len(rows)}": "repeats"}
    assert run.tally.notes[0].startswith("1 link was not followed")
    assert run(include=["/*"], refresh=refresh).keys() == rows.keys()
    rows = run(include=["/p/"], refresh=refresh)
    assert (len(rows), "not_followed" in rows["/"], run.tally.notes) == (41, False, [])


@pytest.mark.parametrize("path", ["/tides/{day:%Y/%m/%d}", "/tides?date={day}", "/t/{n}"])
def test_daily_tables_of_figures_are_content(run, site, path):
    paths = [path.format(day=FIRST_DAY + datetime.timedelta(n), n=n) for n in range(60)]

    def table(asked):
        if asked not in paths:
            return None
        draw, n = random.Random(asked).randrange, paths.index(asked)
        cells = "".join(f"<tr><td>{name}<td>{draw(10)}" for name in ("Rain", "Wind", "Swell"))
        return page("Tides", paths[n + 1 : n + 2], [*PARAGRAPHS, f"<table>{cells}</table>{n % 7}"])

    site.generate(table)
    rows = run(paths[0], include=["/"])
    assert len(rows) + sum(len(row.get("aliases", ())) for row in rows.values()) == 60


@pytest.mark.parametrize("chained", [True, False])
@pytest.mark.parametrize(
    ("index", "leaf"),
    [("/{n}/01/", "/{n}/01/05"), ("/v{n}/", "/v{n}/changelog"), ("/shop/{n}", "/item/{n}")],
)
def test_dull_pages_that_lead_to_good_ones_are_followed(run, site, index, leaf, chained):
    numbers = range(2000, 2030)
    site.add("/", *(index.format(n=n) for n in numbers[: 1 if chained else None]))
    for n in numbers:
        links = [index.format(n=min(n + 1, numbers[-1])), leaf.format(n=n)]
        site.add(index.format(n=n), *links, title="Index", text=PARAGRAPHS)
        site.add(leaf.format(n=n))
    assert {leaf.format(n=n) for n in numbers} <= run().keys()
    assert run.tally.notes == []


@pytest.mark.parametrize("months", [calendar.month_abbr, [f"Mo{c}" for c in "-abcdefghijkl"]])
def test_an_empty_calendar_of_weeks_and_days_ends_in_any_language(run, site, months):
    def view(path):
        if not (found := re.fullmatch(r"/(week|day)/(.+)", path)):
            return None
        first = datetime.date.fromisoformat(found[2])
        if found[1] == "day":
            return page(f"{first.day} {months[first.month]} {first.year}", text=PARAGRAPHS)
        days = [first + datetime.timedelta(n) for n in range(-7, 8)]
        text = [f"{day:%a} {day.day} {day:%b}" for day in days[7:14]]
        links = [f"/week/{days[0]}", f"/week/{days[-1]}", *(f"/day/{day}" for day in days[7:14])]
        return page(f"Week {first:%V, %Y}", links, [*PARAGRAPHS, *text])

    site.add("/", "/week/2026-01-05")
    site.generate(view)
    assert len(run(max_pages=100)) < 70


@pytest.mark.parametrize(
    "figure",
    [
        lambda draw: f"<table><tr><th>Gauge<th>Rain<tr><td>North<td>{draw(4)}</table>",
        lambda draw: f"<table><tr><th>Metal<th>Price<tr><td>Gold<td>{draw(1990, 2030)}</table>",
        lambda draw: f"{PARAGRAPHS[0]} The level was {draw(60, 70)} per cent.",
    ],
    ids=["like the date", "like a year", "in a sentence"],
)
def test_a_single_daily_figure_is_content(run, site, figure):
    days = [FIRST_DAY + datetime.timedelta(n) for n in range(41)]
    draw = random.Random(1).randrange
    for day, after in zip(days, [*days[1:], FIRST_DAY], strict=True):
        site.add(f"/{day}", f"/{after}", title=f"{day}", text=[*PARAGRAPHS[1:], figure(draw)])
    assert len(run(f"/{FIRST_DAY}")) == 41


@pytest.mark.parametrize(("last", "count"), [(60, 60), (10**6, 113)])
def test_numbered_products_with_one_blurb_are_read_but_not_for_ever(run, site, last, count):
    def product(path):
        n = path[6:].isdigit() and int(path[6:])
        return n and page(f"Part {n}", [f"{min(n + 1, last)}"], PARAGRAPHS)

    site.generate(product)
    assert len(run("/item/1")) == pytest.approx(count, abs=0 if last == count else 3)


def test_good_pages_behind_two_levels_of_dull_ones_are_found(run, site):
    site.add("/", *(f"/v{n}/" for n in range(70)))
    for n in range(70):
        site.add(f"/v{n}/", "docs/", title="Welcome", text=PARAGRAPHS)
        site.add(f"/v{n}/docs/", "changelog", title="Contents", text=PARAGRAPHS)
        site.add(f"/v{n}/docs/changelog")
    assert sum(path.endswith("changelog") for path in run()) == 70


def test_one_event_among_a_months_empty_days_is_found(run, site):
    site.add("/", "/events/2026/01")
    site.generate(lambda path: month_page(path, days=True))
    site.add("/events/2026/02/27")
    site.add("/events/2026/01/20")
    assert {"/events/2026/02/27", "/events/2026/01/20"} <= run().keys()


@pytest.mark.parametrize("head", ["", '<meta name="robots" content="noindex">'])
@pytest.mark.parametrize("separator", ["/", "+", "-"])
def test_tag_filters_that_combine_end(run, site, separator, head):
    tags = ["red", "green", "blue", "old", "new", "big", "small"]
    posts = {f"/posts/{n}": random.Random(n).sample(tags, 4) for n in range(12)}

    def listing(chosen, head=""):
        shown = [post for post in posts if set(chosen) <= set(posts[post])]
        links = [f"/tag/{separator.join([*chosen, tag])}" for tag in tags if tag not in chosen]
        text = [f'<a href="{post}">Read</a> {prose(post)[0]}' for post in shown]
        return page(f"Tagged {' '.join(chosen)}", links, [*PARAGRAPHS, *text], head)

    site.put("/", listing([]))
    site.generate(lambda p: p.startswith("/tag/") and listing(p[5:].split(separator), head))
    for post in posts:
        site.add(post)
    assert posts.keys() <= run().keys()
    assert len(site.server.requests) < 70


def test_a_long_run_of_pages_that_each_say_something_is_followed_to_its_end(run, site):
    def archive(path):
        n = path.startswith("/archive") and int(path.partition("=")[2])
        return n and page("Archive", [f"?year={min(n + 1, 70)}"], prose(n))

    site.generate(archive)
    assert len(run("/archive?year=1")) == 70
