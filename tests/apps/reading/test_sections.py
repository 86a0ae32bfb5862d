import json

import pytest

from pagewell import ConfigError, Fetch
from pagewell.reading import Document, SectionError, View
from tests.apps.reading.support import MANUAL, assert_stands_alone, long_page, marks

manual = Document(MANUAL, "https://example.com/manual")


def test_the_outline_has_plain_titles_and_no_comment_from_code():
    assert [(section.level, section.title) for section in manual.outline()] == [
        (1, "Tide manual"),
        (2, "Install"),
        (3, "Linux"),
        (3, "Windows"),
        (2, "Using gauge with C++"),
        (3, "Linux"),
        (2, "Getting started"),
    ]


def test_a_section_holds_its_subsections_and_no_more():
    text = manual.section("Install").text
    assert text.startswith("## Install\n")
    assert text.endswith("Run the installer.\n\n")


@pytest.mark.parametrize(
    "heading",
    ["Getting started", " GETTING STARTED", "## Getting started", "#getting-started", "started"],
)
def test_a_heading_can_be_named_loosely(heading):
    assert manual.section(heading).title == "Getting started"


def test_an_exact_title_beats_a_loose_one():
    assert Document("# C\n\nplain\n\n# C++\n\nobjects\n\n# C#\n\nsharp").section("c#").title == "C#"


def test_a_path_tells_equal_titles_apart():
    assert "/dev" in manual.section("Using gauge with C++ > Linux").text
    assert "first of 2" in View(section="Linux").of(manual).note


def test_a_missing_heading_names_the_nearest():
    with pytest.raises(SectionError, match="nearest are 'Install'"):
        manual.section("Instal")
    with pytest.raises(SectionError, match="no headings"):
        Document("Only words.").section("Install")


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("how do I calibrate the float?", "Using gauge with C++"),
        ("windows", "Windows"),
        ("CAFE", "Getting started"),
        ("bolts", "Install"),
    ],
)
def test_a_query_ranks_the_right_section_first(query, title):
    assert manual.search(query)[0]["headings"][-1] == title


@pytest.mark.parametrize(
    ("query", "other", "wanted"),
    [
        ("数据库连接", "安装程序以后，请重新启动电脑。", "如果无法连接到数据库，请检查密码。"),
        ("猫", "狗在院子里跑。", "小猫在屋里睡觉。"),
        ("パスワード変更", "アプリを起動します。", "設定からパスワードを変更できます。"),
        ("비밀번호", "앱을 시작합니다.", "설정에서 비밀번호를 바꿉니다."),
        ("รหัสผ่าน", "เปิดโปรแกรมใหม่", "กรุณาเปลี่ยนรหัสผ่านของคุณ"),
        ("किताब", "कुत्ता बाहर है", "यह किताब नई है"),
        ("ｐｙｔｈｏｎ", "使用Java编写。", "使用Python编写。"),
    ],
)
def test_queries_work_in_other_scripts(query, other, wanted):
    [match] = Document(f"# A\n\n{other}\n\n# B\n\n{wanted}").search(query)
    assert wanted in match["text"]


def test_a_match_deep_in_a_long_section_is_found():
    filler = "The tide comes in and goes out again.\n\n" * 300
    [match] = Document(f"# Log\n\n{filler}A whale was seen.\n\n{filler}").search("whales")
    assert "A whale was seen." in match["text"]


def test_a_query_without_matches_says_so():
    assert "Nothing matches" in View(query="zeppelin").of(manual).note


def test_only_one_view_at_a_time():
    with pytest.raises(ConfigError, match="only one"):
        View(outline=True, query="tide")


def test_each_chunk_has_its_heading_path_and_source():
    chunks = json.loads(json.dumps(manual.chunks()))
    assert chunks[3] == {
        "id": chunks[3]["id"],
        "title": None,
        "text": "### Windows\n\nRun the installer.\n\n",
        "headings": ["Tide manual", "Install", "Windows"],
        "url": "https://example.com/manual#windows",
        "start": MANUAL.index("### Windows"),
        "end": MANUAL.index("## Using"),
    }
    assert "".join(chunk["text"] for chunk in chunks) == MANUAL


def test_a_heading_without_text_joins_its_first_subsection():
    chunks = Document("Intro.\n\n# A\n\n## B\n\nText.").chunks()
    assert [(chunk["headings"], chunk["text"]) for chunk in chunks] == [
        ([], "Intro.\n\n"),
        (["A", "B"], "# A\n\n## B\n\nText."),
    ]


def test_chunks_of_a_result_keep_everything_and_cite_no_password():
    html, expected = long_page(10_000)
    result = Fetch().extract_content(html, "https://me:secret@example.com/t", selector="article")
    chunks = Document(result).chunks(300)
    assert marks("".join(chunk["text"] for chunk in chunks)) == expected
    for chunk in chunks:
        assert chunk["url"] == "https://example.com/t"
        assert len(chunk["text"]) <= 300
        assert_stands_alone(chunk["text"])
