"""The media types of documents and data files, and the names by which files are known."""

from pathlib import PurePath

from pagewell.toolkit.media import DOCX_TYPE, HTML_TYPES, type_of_file

XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
DOC_TYPE, XLS_TYPE = "application/msword", "application/vnd.ms-excel"
PPT_TYPE = "application/vnd.ms-powerpoint"
ODT_TYPE = "application/vnd.oasis.opendocument.text"
EPUB_TYPE, RTF_TYPE = "application/epub+zip", "application/rtf"
#: An old or encrypted Office file whose kind is not known.
COMPOUND_TYPE = "application/x-ole-storage"

_SUFFIXES = {
    DOCX_TYPE: "docx docm dotx",
    XLSX_TYPE: "xlsx xlsm xltx",
    PPTX_TYPE: "pptx pptm ppsx potx",
    DOC_TYPE: "doc",
    XLS_TYPE: "xls",
    PPT_TYPE: "ppt pps",
    ODT_TYPE: "odt ott",
    "application/vnd.oasis.opendocument.spreadsheet": "ods ots",
    "application/vnd.oasis.opendocument.presentation": "odp otp",
    EPUB_TYPE: "epub",
    RTF_TYPE: "rtf",
    "application/x-ipynb+json": "ipynb",
    "application/yaml": "yaml yml",
    "application/toml": "toml",
    "application/jsonl": "jsonl ndjson",
    "text/tab-separated-values": "tsv",
    "text/plain": "log rst",
}
_BY_SUFFIX = {f".{end}": name for name, ends in _SUFFIXES.items() for end in ends.split()}


def type_by_name(name: str | PurePath) -> str | None:
    """Return the type of document or data that a file's name gives, or None for a page."""
    found = _BY_SUFFIX.get(PurePath(name).suffix.lower()) or type_of_file(name)
    return None if found in HTML_TYPES else found
