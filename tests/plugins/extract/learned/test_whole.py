"""Content stays whole and what follows it stays out, on kinds of page that the corpora lack.

The pages are model-written and not trained on. `tests/cases` has another shape of each kind.
"""

import pytest

from pagewell import Fetch

SITE = """<title>{title} · Fen Orchard</title>
<div class="bar"><a href="/">Fen Orchard</a> <a href="/trees">Trees</a> <a href="/shop">Shop</a>
<a href="/visit">Visit us</a></div><div id="middle">{main}</div>
<div class="foot">© 2024 Fen Orchard Society. <a href="/terms">Terms of use</a></div>"""
STORY = """<p>The frost on the second of May took most of the blossom from the lower field, where
the cold air settles behind the dyke.</p><p>Growers expect about a third of the usual crop of pears,
though the late apples flowered after the cold had passed and should do well.</p>"""
OTHER = """<p>A swarm of bees stopped the Saturday market for an hour when it settled on the awning
of the cheese stall.</p><p>A keeper from the next village coaxed it into a basket, and has offered
the stall the first jar of honey that it makes.</p><p>Nobody was stung, the organisers said.</p>"""


def each(template, *rows):
    return "".join(template.format(*row.split("|")) for row in rows)


#: For each kind: its title, its markup, what the result has, and what it lacks.
KINDS = {
    "changelog": (
        "What's new",
        "<h1>What's new</h1>"
        + each(
            "<section><h2>{}</h2><small>{}</small><ul><li>{}</ul></section>",
            "2.3.0|9 March 2024|The planner now warns of late frosts.<li>Rows can be renamed.",
            "2.2.1|2 February 2024|Fixed a crash on printing an empty plan of the orchard.",
            "2.2.0|5 January 2024|Rootstocks are listed by vigour.<li>Sharing works offline.",
            "2.1.0|1 December 2023|Added tags.",
        ),
        ["2.2.1", "5 January 2024", "Sharing works offline", "1 December 2023", "Added tags"],
        [],
    ),
    "live report": (
        "Frost night as it happened",
        "<h1>Frost night as it happened</h1><ol class=stream>"
        + each(
            "<li><div class=when>{}</div><div class=what><p>{}</div>"
            '<div class=share><a href="/s">Copy link</a></div>',
            "5.10am|The sun is up, and the thermometer in the lower field is rising at last.",
            "3.45am|Minus four by the dyke. Every candle that we own is alight under the pears.",
            "1.20am|The wind has dropped.",
            "11.00pm|Volunteers are gathering at the barn, where there is soup for all who come.",
        )
        + "</ol>",
        ["5.10am", "3.45am", "1.20am", "11.00pm", "The wind has dropped"],
        ["Copy link"],
    ),
    "links as the point": (
        "Winter reading",
        "<article><h1>Winter reading</h1><p>With the pruning done, here is what kept us by the "
        "stove this month, in no special order.</p><ol>"
        + each(
            '<li><a href="https://{}.example/a">{}</a>',
            "graft|Whip and tongue grafts, step by step",
            "soil|What earthworms do in January",
            "cider|The last travelling cider press",
            "moth|Counting codling moths",
            "pear|Perry pears of the border country",
        )
        + "</ol></article>",
        ["Whip and tongue", "Counting codling moths", "Perry pears"],
        [],
    ),
    "index": (
        "Guides",
        "<h1>Guides</h1><ul>"
        + each(
            '<li><a href="/guides/{0}">{0} {1}</a>',
            *("Planting|a bare-root tree", "Pruning|in the first three years", "Thinning|fruit"),
            *("Grafting|onto old stock", "Storing|apples over winter", "Netting|cherries"),
            *("Feeding|on thin soil", "Training|a fan against a wall"),
        )
        + "</ul>",
        ["Planting a bare-root", "Thinning fruit", "Training a fan"],
        [],
    ),
    "ingredients beside the method": (
        "Pear chutney",
        "<article><h1>Pear chutney</h1><p>Hard windfalls that will never ripen make the best "
        "chutney, and it keeps for a year in a cool cupboard.</p><div><h2>What to do</h2><p>Chop "
        "the fruit and the onions, and put them in a wide pan with everything else.</p><p>Simmer "
        "for two hours, stirring often, until a spoon leaves a trail.</p></div><aside><h3>You need"
        "</h3><ul><li>2 kg pears<li>3 onions<li>500 ml vinegar<li>1 tsp ginger</ul></aside>"
        "</article>",
        ["2 kg pears", "1 tsp ginger", "leaves a trail"],
        [],
    ),
    "reference": (
        "orchard.rows",
        "<h1>orchard.rows</h1><h2>Name</h2><p>rows - lay out trees</p><h2>Functions</h2>"
        + each(
            '<div class=fn><p class=decl><b>{}</b> :: <a href="/Row">Row</a> -&gt; '
            '<a href="/{1}">{1}</a></p><div class=doc><p>{2}</div></div>'.replace("{}", "{0}"),
            "spacing|Metres|The distance between two trunks, measured along the row.",
            "share|Fraction|The part of the crop that this row gave.",
            "subscribe|Handle|Calls back whenever a tree is added to the row or taken out of it.",
            "next|Neighbour|The next row.",
        ),
        ["rows - lay out trees", "Metres", "Fraction", "Handle", "Neighbour", "The next row."],
        [],
    ),
    "replies called comments": (
        "Why are my pears gritty?",
        '<h1>Why are my pears gritty?</h1><div class=op><a href="/u/wren">wren</a><div class=body>'
        "<p>Every fruit on one tree has hard lumps under the skin this year. What causes that?"
        "</div></div><ul class=comments>"
        + each(
            '<li class=comment><a class=by href="/u/{0}">{0}</a><div class=body><p>{1}</div>'
            "<button>Reply</button>",
            "pippin|Stony pit virus, I am afraid. It will not spread, but it has no cure.",
            "russet|Could be a lack of boron.",
            "wren|Thanks, both.",
        )
        + "</ul>",
        ["Stony pit virus", "lack of boron", "Thanks, both.", "pippin", "russet"],
        [],
    ),
    "next story": (
        "Frost takes the pears",
        f"<div class=story><h1>Frost takes the pears</h1><div class=text>{STORY}</div></div>"
        f"<div class=story><h1>Bees halt the market</h1><div class=text>{OTHER}</div></div>",
        ["second of May", "should do well"],
        ["swarm", "stung"],
    ),
    "next story under another wrapper": (
        "Frost takes the pears",
        f"<article class=story><h1>Frost takes the pears</h1>{STORY}</article><div class=scroll>"
        f"<section class=more-news><h1>Bees halt the market</h1>{OTHER}</section></div>",
        ["second of May", "should do well"],
        ["swarm", "stung"],
    ),
    "next story with a byline and a lesser heading": (
        "Frost takes the pears",
        "<div class=lead><h1>Frost takes the pears</h1><p class=byline>By Ida Fenn, <time>3 May"
        f"</time></p><div class=text>{STORY}</div></div><div class=after><p>Up next</p><article>"
        "<h2><a href=/bees>Bees halt the market</a></h2><p class=byline>By Tom Reed, <time>1 May"
        f"</time></p><div class=text>{OTHER}</div></article></div>",
        ["second of May", "should do well"],
        ["swarm", "stung"],
    ),
    "chapters that each have a first-level heading": (
        "The orchard's year",
        f"<div class=opening><h1>The orchard's year</h1>{STORY}</div>"
        f"<section><h1>Summer</h1>{OTHER}</section>",
        ["second of May", "Summer", "swarm", "stung"],
        [],
    ),
    "short sections of a page builder": (
        "Who we are",
        each(
            "<div class=row><div class=col><div class=module>{}</div></div></div>",
            "<h1>Who we are</h1>" + STORY,
            "<h2>In figures</h2>",
            "<div class=stat><b>412</b><div>Trees in our care</div></div>"
            "<div class=stat><b>38</b><div>Old varieties</div></div>",
            "<h2>Lend a hand</h2><p>Come on any Sunday.</p>",
        ),
        ["In figures", "412", "Old varieties", "Lend a hand", "any Sunday"],
        [],
    ),
    "box of navigation in the body": (
        "Black Worcester",
        f"<h1>Black Worcester</h1><div class=text>{STORY}{OTHER}<nav class=series><table><tr>"
        "<th colspan=2>Pears of England<tr><th>Cooking<td><a href=/c>Catillac</a>, <a href=/u>"
        "Uvedale</a><tr><th>Dessert<td><a href=/o>Onward</a>, <a href=/b>Beth</a></table></nav>"
        "</div>",
        ["second of May", "stung"],
        ["Catillac", "Pears of England"],
    ),
    "label of an advertisement in any language": (
        "Frost takes the pears",
        f"<article><h1>Frost takes the pears</h1>{STORY}<p class=ad-slot>Διαφήμιση</p>{OTHER}"
        "</article>",
        ["second of May", "stung"],
        ["Διαφήμιση"],
    ),
    "authors above an abstract": (
        "Frost damage in pear blossom",
        "<article><h1>Frost damage in pear blossom</h1><div class=authors>Ida Fenn<sup>1</sup>, Tom"
        f" Reed<sup>2</sup></div><div class=abstract><h2>Abstract</h2>{STORY}</div>"
        f"{OTHER}</article>",
        ["Ida Fenn", "second of May"],
        [],
    ),
    "pay under its heading": (
        "Orchard hand",
        "<h1>Orchard hand</h1><div class=top><div class=place>Wisbech, Cambridgeshire</div>"
        "<div class=kind>Full-time</div><a href=/apply>Apply now</a></div><div class=box><h2>Pay"
        "</h2><div class=chips><span>£12.60 an hour</span></div></div><div class=box><h2>Shift"
        "</h2><div class=chips><span>Weekends</span></div></div>"
        f"<div class=text><h2>About the job</h2>{STORY}{OTHER}</div>",
        ["Pay", "£12.60 an hour", "Weekends", "Wisbech", "stung"],
        ["Apply now"],
    ),
    "labelled facts by the headline": (
        "Grafting day",
        "<div class=head><h1>Grafting day</h1><dl class=meta><dt>Where<dd>The long barn<dt>Fee"
        "<dd>£15<dt>Status<dd>Fully booked</dl><div class=share><a href=/s>Share</a></div></div>"
        f"<div class=text>{STORY}{OTHER}</div>",
        ["Where", "The long barn", "£15", "Fully booked"],
        ["Share"],
    ),
    "facts in a column beside the text": (
        "Orchard hand",
        f"<h1>Orchard hand</h1><div class=cols><div class=text>{STORY}{OTHER}</div><aside><ul>"
        "<li>Salary: £24,000 a year<li>Location: Wisbech<li>Closes: 9 June</ul></aside></div>",
        ["£24,000", "Location: Wisbech"],
        [],
    ),
    "link of a story": (
        "Counting codling moths",
        '<div class=entry><span class=link><a href="https://moth.example/count">Counting codling '
        "moths</a></span><div class=by>via <a href=/u/wren>wren</a> 2 hours ago</div></div>"
        f"<div class=text>{STORY}{OTHER}</div>",
        ["https://moth.example/count"],
        [],
    ),
    "comments under a short post": (
        "Gate mended",
        "<article><h1>Gate mended</h1><p>The gate to the lower field shuts again, so please stop "
        "climbing the fence beside it, which was never meant to take the weight.</p></article>"
        "<section><h2>2 comments</h2>"
        + each(
            "<div><b>{} says:</b><p>{}</p></div>",
            "Ida|I tore a good coat on that fence in the autumn, and have gone round by the lane "
            "ever since, which adds a quarter of an hour to the walk with a full barrow.",
            "Tom|Whoever hung it has done a fine job. My grandfather made the old one from an elm "
            "that came down in a gale, and it lasted for sixty years without a coat of paint.",
        )
        + "</section>",
        ["shuts again"],
        ["good coat", "grandfather"],
    ),
    "disclaimer": (
        "果园周日开放采摘",
        "<h1>果园周日开放采摘</h1><div class=txt><p>本周日上午九时起，果园东区向市民开放采摘，"
        "入园无需预约，请自备布袋，并照看好同行的儿童。</p></div>"
        "<div class=sm><p>免责声明：本站所载"
        "文章均来自网络，版权归原作者所有，内容不代表本站观点，"
        "侵权必删。</div>",
        ["无需预约"],
        ["免责声明"],
    ),
    "picture with buttons": (
        "Frost takes the pears",
        f'<article><h1>Frost takes the pears</h1>{STORY}<figure><img src="/blossom.jpg" alt="">'
        '<ul class=social><li><a href="https://pins.example/">Pin it</a></ul><figcaption>Blackened '
        f"blossom by the dyke.</figcaption></figure>{OTHER}</article>",
        ["blossom.jpg", "Blackened blossom"],
        ["Pin it"],
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_content_is_whole_and_alone(kind):
    title, main, wanted, unwanted = KINDS[kind]
    html = SITE.format(title=title, main=main)

    content = (
        Fetch()
        .extract_content(html, url="https://orchard.example/page")["content"]
        .replace("\\", "")
    )

    assert [part for part in wanted if part not in content] == []
    assert [part for part in [*unwanted, "Visit us", "Terms of use"] if part in content] == []


def test_a_table_of_contents_in_a_menu_is_not_kept_in_part():
    entries = "".join(f'<li><a href="#part{n}">Part {n} of pruning</a>' for n in range(12))
    parts = "".join(f"<h2>Step {n}</h2>{STORY}<pre>prune --row {n}</pre>" for n in range(12))
    html = f"<h1>Pruning</h1>{OTHER}<nav id=TOC><ul>{entries}</ul></nav>{parts}"

    content = Fetch().extract_content(html)["content"]

    assert content.count("of pruning") in (0, 12)
    assert content.count("prune --row") == 12
