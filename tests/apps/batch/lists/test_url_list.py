import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagewell import ConfigError, Fetch, Page, ask_plugins, hookimpl
from pagewell.batch import read_url_list

A, B, C = "https://a.example/café", "https://b.example/@51.5,-0.1;z=2", "http://c.example/p#top"


def read(text, name="urls.txt", column=None):
    return list(read_url_list(text.encode() if isinstance(text, str) else text, name, column))


LISTS = {
    "plain": f"{A}\n{B}\n{C}",
    "untidy": f"# sites, to read\n\n  {A}\t\n\u00a0{B}  # a map, maybe\n\n\t# done\n{C}\u200b\n\n",
    "two files joined": f"{A}\n\ufeff{B}\n{C}\n\x1a",
    "one column": f'URL\n{A}\n"{B}"\n{C}\n',
    "one column under a title": f"Spring report\n\nLinks\n{A}\n{B}\n{C}",
    "pasted from a chat": f"```text\n{A}\n{B}\n{C}\n```",
    "dotted headings": f'n,page.url\n1,{A}\n2,"{B}"\n3,{C}\n',
    "all quoted": f'"Page address"\n"{A}"\n"{B}"\n""\n"{C}"\n',
    "csv": f'id,Url,title\n1,{A},x\n2,"{B}","two\nlines"\n,,\n3,,none\n4, {C} ,y\n',
    "semicolons": f'Titel;Adresse\nEins, zwei;{A}\nDrei;"{B}"\nVier;{C}\n',
    "tabs": f"{A}\tone\n{B}\ttwo\n{C}\t\n",
    "stated delimiter": f"sep=|\nname|link\nx|{A}\ny|{B}\nz|{C}\n",
    "title rows": f'Link report,\nSpring,\n,\nName,LINK\nx,{A}\ny,"{B}"\nz,{C}\n',
    "numbered": f'#,url\n#1,{A}\n#2,"{B}"\n# a comment\n#3,{C}\n',
    "colours first": f'colour,url\n#fff,{A}\n# 2,"{B}"\n#news,{C}\n',
    "headings as a comment": f'# url,n\n{A},1\n"{B}",2\n{C},3\n',
    "a URL alone in its row": f'n,title,url\n1,x,{A}\n"{B}"\n,{C},\n',
    "short rows": f'url,title\n{A}\n"{B}"\n{C},x\n',
    "a comma in a later cell": f'url,title\n{A},So long, then\n"{B}",x,y\n{C},x\n',
    "quoted, with no headings": f'"{A}","x"\n"{B}","y"\n"{C}","z"\n',
    "no headings": f'1,{A}\n2,"{B}"\n3,{C}\n',
    "no headings, URL first": f'{A},The first\n"{B}",Second\n{C},Third\n',
    "unquoted last column": f"name,url\nx,{A}\ny,{B}\nz,{C}\n",
    "a second URL column": f'image,url\n{C},{A}\n{C},"{B}"\n{A},{C}\n',
    "file names and prices": f'file,price,where\na.pdf,1.5,{A}\nb.pdf,2.5,"{B}"\nc.pdf,3,{C}\n',
    "repeated headings": f'n,url\n1,{A}\nn,url\n2,"{B}"\n3,{C}\n',
    "empty columns": f'{A},,\n"{B}",,\n{C},,\n',
}


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_lists_as_people_save_them(text):
    for newline in ("\n", "\r\n", "\r"):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            assert read(text.replace("\n", newline).encode(encoding)) == [A, B, C]


def test_a_windows_code_page():
    assert read(f"Intitulé;URL\nCrème brûlée;{A}\n".encode("cp1252")) == [A]


@pytest.mark.parametrize("name", ["urls.txt", "urls.csv"])
def test_commas_in_a_plain_lists_urls_are_kept(name):
    assert read(f"{B}\n{A}\n{B}x\n", name) == [B, A, f"{B}x"]


def test_two_cells_or_one_url_is_not_guessed_in_a_csv():
    text = f"{A},one\n{C},two\n"
    with pytest.raises(ConfigError, match=r"line 1: .*',one'.*--column 1"):
        read(text, "URLS.CSV")
    assert read(text, "urls.csv", column="1") == [A, C]
    assert read(text) == read(f"url\n{text}", "urls.csv") == [f"{A},one", f"{C},two"]


def test_an_entry_that_is_no_url_is_kept_to_be_reported():
    assert read(f"oops\nhtps://site/page\n{A}\n") == ["oops", "htps://site/page", A]
    assert read(f"n,url\n1,oops\n2,{A}\n") == ["oops", A]
    assert read(f"1,oops\n2,{A}\n") == ["oops", A]
    assert read(f"1,htps://site/page\n2,{A}\n") == ["htps://site/page", A]
    assert read(f"n,title,url\n1,no link\n2,x,{A}\n") == ["1,no link", A]


def test_a_column_can_be_chosen():
    text = f"old,new\n{A},{C}\n"
    assert read(text, column="NEW") == read(text, column="2") == [C]


@pytest.mark.parametrize(
    ("data", "column", "message"),
    [
        (f"old,new\n{A},{C}\n", None, "several columns hold URLs.*--column from: 'old', 'new'"),
        (f"old,new\n{A},{C}\n", "newer", "no column 'newer'"),
        (f'url,title\n{A},"open\n{C},x\n', None, "line 2 opens a quotation"),
        (f'url,title\n{A},"open\n{C},5" disk\n{A},x\n', None, "line 2 opens a quotation"),
        (f'title,url\n"open,{A}\nx,{A}\n"y",{C}\n', None, "line 2 opens a quotation"),
        (f'url,n\n"{A},1\n{C}",2\n', None, "line 2 opens a quotation"),
        (f"n,title,url\n1,x,{A}\n2,{C}\n", None, "line 3 has too few cells"),
        (f"title,url\nx,{A}\nSo, then,{C}\n", None, "line 3 has too many cells"),
        (f"url,title\n{A},x\n{B},y\n", None, "line 3: the URL may or may not end before"),
        (f"url,title\n{A},x\n{B},\n", None, "line 3: the URL may or may not end before"),
        (f"1,{A}\n2,{B}\n", None, "line 2: the URL may or may not end before"),
        (b"PK\x03\x04\x14\x00", None, "save the URLs as CSV"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", None, "not text"),
    ],
)
def test_what_cannot_be_read_surely_is_refused(data, column, message):
    with pytest.raises(ConfigError, match=f"^urls.txt: .*{message}"):
        read(data, column=column)


urls = st.lists(st.text("ab/,;|?=&#é", max_size=8).map("https://h.example/{}z".format), min_size=1)


@given(
    urls,
    st.text('ab ,;|\t"\n', max_size=10),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.permutations(range(3)),
    st.sampled_from(["url", "URL", "Link", "Page URL"]),
)
def test_a_written_table_is_read_back(urls, note, delimiter, quoting, order, heading):
    rows = [("id", heading, "note"), *((n, url, note) for n, url in enumerate(urls))]
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerows([row[n] for n in order] for row in rows)
    assert read(file.getvalue()) == urls


@given(urls, st.sampled_from(["\n", "\r\n", " \n\n", "\t\n", "\n# a, b\n", " # a, b c\n"]))
def test_a_written_list_is_read_back(urls, separator):
    assert read(separator.join(urls)) == urls


pieces = st.sampled_from([*',;\t|"\n\r #\0\ufeff', "url", "sep=", A, "a.b", "1"]).map(str.encode)


@given(st.lists(pieces | st.binary(max_size=3)).map(b"".join), st.sampled_from([None, "url", "2"]))
def test_any_bytes_give_entries_or_the_documented_error(data, column):
    try:
        entries = read(data, "urls.csv", column)
    except ConfigError as error:
        assert str(error).startswith("urls.csv: ")
    else:
        assert all(entry and entry == entry.strip() for entry in entries)


def test_another_plugin_can_read_another_format():
    class Json:
        @hookimpl
        def list_urls(self, page):
            return json.loads(page.text) if page.known["list_name"].endswith(".json") else None

    fetcher = Fetch(plugins=[Json])
    assert list(read_url_list(json.dumps([A, B]).encode(), "a.json", fetcher=fetcher)) == [A, B]
    assert list(read_url_list(A.encode(), fetcher=fetcher)) == [A]


def test_without_the_plugin_a_list_is_refused():
    with pytest.raises(ConfigError, match="no enabled plugin reads"):
        list(read_url_list(A.encode(), fetcher=Fetch(config={"disable": ["url_list"]})))


def test_text_that_was_not_given_as_a_list_is_not_read_as_one():
    assert ask_plugins(Fetch(), "list_urls", page=Page(C, A, "text/plain")) is None
    with pytest.raises(ConfigError, match="no hook 'list_url'"):
        ask_plugins(Fetch(), "list_url")
