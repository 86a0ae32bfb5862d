"""Looks up the properties that Word's paragraphs and runs have, or inherit from their styles."""

from lxml import etree

_OFF = ("0", "false", "off")
_LONGEST_CHAIN = 30


def attribute(element: etree._Element, name: str) -> str | None:
    """Return an attribute in the element's own namespace, which differs in strict files."""
    return element.get(f"{{{etree.QName(element).namespace}}}{name}")


def value(element: etree._Element | None, path: str) -> str | None:
    """Return the value of the setting at a path such as `pPr/pStyle`, or "" if it has none."""
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else attribute(found, "val") or ""


def is_on(setting: str | None) -> bool:
    return setting is not None and setting not in _OFF


def number(setting: str | None, default: int) -> int:
    return int(setting) if setting and setting.isdecimal() and len(setting) < 9 else default


class Styles:
    def __init__(self, root: etree._Element) -> None:
        self._root = root
        self._styles = {attribute(style, "styleId"): style for style in root.iter("{*}style")}
        self._known: dict[tuple[str | None, str], str | None] = {}

    def lineage(self, style: str | None) -> list[str]:
        """Return the style's id, and those of the styles that it is based on."""
        ids: list[str] = []
        while style and len(ids) < _LONGEST_CHAIN:
            ids.append(style)
            style = value(self._styles.get(style), "basedOn")
        return ids

    def inherited(self, style: str | None, path: str) -> str | None:
        if (style, path) not in self._known:
            settings = (value(self._styles.get(each), path) for each in self.lineage(style))
            self._known[style, path] = next((each for each in settings if each is not None), None)
        return self._known[style, path]

    def setting(self, element: etree._Element, path: str, *styles: str | None) -> str | None:
        """Return the element's own setting, or else that of the first style to have one."""
        settings = (value(element, path), *(self.inherited(style, path) for style in styles))
        return next((each for each in settings if each is not None), None)

    def shows_header(self, table: etree._Element) -> bool:
        """Say whether the table's style sets its first row apart."""
        if (look := table.find("{*}tblPr/{*}tblLook")) is None:
            return False
        if not is_on(attribute(look, "firstRow")):
            return False
        lineage = (self._styles.get(each) for each in self.lineage(value(table, "tblPr/tblStyle")))
        parts = (p for style in lineage if style is not None for p in style.iter("{*}tblStylePr"))
        return any(attribute(part, "type") == "firstRow" for part in parts)

    def names_only(self) -> bytes:
        """Return the part with nothing in each style but its name."""
        root = etree.Element(self._root.tag, nsmap=self._root.nsmap)
        for style in self._styles.values():
            etree.SubElement(root, style.tag, style.attrib).extend(style.findall("{*}name"))
        return etree.tostring(root)
