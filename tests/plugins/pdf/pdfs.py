"""Writes small PDF files."""

from typing import NamedTuple

from pagewell import Fetch

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier", "signs": "Wingdings"}
PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
#: A standard security handler whose check value the empty password does not match.
ENCRYPTED = (
    f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >> "
    f"/ID [<{'33' * 16}> <{'33' * 16}>]"
)


class Run(NamedTuple):
    text: str
    y: float
    x: float = 72
    size: float = 10
    font: str = "plain"

    def __str__(self):
        written = self.text.encode("cp1252").hex()
        return f"BT /{self.font} {self.size} Tf {self.x} {self.y} Td <{written}> Tj ET"


def lines(*texts, top=700, **style):
    return [Run(text, top - 12 * row, **style) for row, text in enumerate(texts)]


def pdf(*pages, info="", trailer="", meanings=None, rotate=0, fields=()):
    """The font named `mapped` gives its characters the `meanings`. `fields` make it a form."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding /WinAnsiEncoding >>"
        for name, base in FONTS.items()
    )
    fonts += " /mapped << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 4 0 R >>"
    character_map = _character_map(meanings or {"a": "a"})
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    widgets = " ".join(f"{6 + 2 * len(pages) + n} 0 R" for n in range(len(fields)))
    form = f"/AcroForm << /Fields [{widgets}] >>" if fields else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} "
        "/OCProperties << /OCGs [5 0 R] /D << /OFF [5 0 R] >> >> >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< {info} >>",
        f"<< /Length {len(character_map)} >>\nstream\n{character_map}\nendstream",
        "<< /Type /OCG /Name (Notes) >>",
    ]
    for page in pages:
        stream = "\n".join(map(str, page))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {rotate} "
            f"/Contents {len(objects) + 2} 0 R /Annots [{widgets}] "
            f"/Resources << /Font << {fonts} >> /Properties << /off 5 0 R >> "
            "/ExtGState << /clear << /ca 0 >> /half << /ca 0.5 >> >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    objects += (f"<< /Subtype /Widget /T (f{n}) {field} >>" for n, field in enumerate(fields))
    return _file(objects, trailer)


def nested_forms(levels=8):
    """Each form draws the next one ten times."""

    def form(draws, following):
        return (
            f"<< /Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /F {following} 0 R >> >> "
            f"/Length {len(draws)} >>\nstream\n{draws}\nendstream"
        )

    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [4 0 R] /Count 1 >>",
        "<< >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 5 0 R "
        "/Resources << /XObject << /F 6 0 R >> >> >>",
        *(form("/F Do " * 10, 6 + level) for level in range(levels)),
        form("0 0 1 1 re f", 3),
    ]
    return _file(objects)


def _file(objects, trailer=""):
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    ending = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\n"
    return f"{body}{table}{ending}startxref\n{len(body)}\n%%EOF\n".encode("latin-1")


def read(body, format="markdown", url="", **settings):
    fetcher = Fetch(config={"plugins": {"pdf": settings}})
    return fetcher.extract_content(body, url, content_type="application/pdf", format=format)


def content(*pages, format="markdown", **options):
    return read(pdf(*pages, **options), format)["content"]


def cells(rows, columns=(72, 192, 312, 432), top=700, step=16):
    """Draw a table row by row. A line break in a cell wraps it."""
    runs = []
    for number, row in enumerate(rows):
        font = "plain" if number else "bold"
        for x, text in zip(columns, row, strict=False):
            runs += lines(*text.splitlines(), top=top, x=x, font=font)
        top -= step + 12 * max(text.count("\n") for text in row)
    return runs


def rule(left, bottom, right, top):
    return f"{left} {bottom} m {right} {top} l S"


def _character_map(meanings):
    pairs = [f"<{ord(a):02x}> <{b.encode('utf-16-be').hex()}>" for a, b in meanings.items()]
    return (
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
    )
