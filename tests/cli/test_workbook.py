"""An .xlsx sheet gives the same result as the CSV of its cells."""

import json
import random
import zipfile
from datetime import date, timedelta

import pytest

STYLES = """<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy;@"/>
<numFmt numFmtId="165" formatCode="[Red]0.000&quot; days&quot;"/></numFmts>
<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>"""


def write_workbook(path, sheets, inline=False, from_1904=False):
    strings = []

    def cell(place, value):
        if value is None:
            return ""
        if isinstance(value, date):
            origin = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
            return f'<c r="{place}" s="1"><v>{(value - origin).days}</v></c>'
        if not isinstance(value, str):
            return f'<c r="{place}" s="2"><f>A1</f><v>{value}</v></c>'
        runs = f"<r><t>{value[:1]}</t></r><r><t>{value[1:]}</t></r><rPh><t>sound</t></rPh>"
        if inline:
            return f'<c r="{place}" t="inlineStr"><is>{runs}</is></c>'
        strings.append(f"<si>{runs}</si>")
        return f'<c r="{place}" t="s"><v>{len(strings) - 1}</v></c>'

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        entries = links = ""
        for number, (name, rows) in enumerate(sheets.items()):
            cells = [
                "".join(cell(f"{'ABCDEF'[c]}{r}", v) for c, v in enumerate(row))
                for r, row in enumerate(rows, 1)
            ]
            body = "".join(
                f'<row r="{r}">{row}<c r="Z{r}" s="1"/></row>' for r, row in enumerate(cells, 1) if row
            )
            book.writestr(
                f"xl/worksheets/s{number}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            )
            entries += f'<sheet name="{name}" r:id="link{number}"/>'
            links += f'<Relationship Id="link{number}" Target="worksheets/s{number}.xml"/>'
        book.writestr(
            "xl/workbook.xml", f'<workbook><workbookPr date1904="{int(from_1904)}"/>{entries}</workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr("xl/sharedStrings.xml", f"<sst>{''.join(strings)}</sst>")
        book.writestr("xl/styles.xml", STYLES)


def sample():
    rng = random.Random(0)
    rows = [["day", "kind", "size", "y", "extra"]]
    for at in range(40):
        size = rng.randrange(1000, 9999) / 1000
        kind = rng.choice(['5" pipe', "a, b", "größe"])
        rows.append([date(2026, 1, 1) + timedelta(at), kind, size, size + rng.random(), at % 3 or None])
    return rows


@pytest.mark.parametrize("form", [{}, {"inline": True}, {"from_1904": True}])
def test_a_sheet_reads_as_its_csv(fitladder, form):
    header, *rows = sample()
    fitladder.write("t.csv", [dict(zip(header, row, strict=True)) for row in rows])
    titled = [["Sales for the year"], [], header, *rows]
    write_workbook(
        fitladder.folder / "t.xlsx", {"Empty": [], "Data": titled, "Other": [["y"], [1.5]]}, **form
    )
    assert fitladder.json("inspect", "t.xlsx")["columns"] == fitladder.json("inspect", "t.csv")["columns"]
    assert fitladder.ladder("t.xlsx", "ridge")["ladders"] == fitladder.ladder("t.csv", "ridge")["ladders"]
    assert "the sheet 'Data' was read, of 3" in fitladder.text("inspect", "t.xlsx")


def test_choosing_a_sheet(fitladder):
    write_workbook(fitladder.folder / "t.xlsx", {"First": sample(), "Short one": sample()[:6]})
    for sheet in ("short ONE", 2):
        assert fitladder.json("inspect", "t.xlsx", "--sheet", sheet)["rows"] == 5
    assert "'First', 'Short one'" in fitladder.error("inspect", "t.xlsx", "--sheet", "Third")


def test_a_damaged_workbook_or_another_zip_is_refused(fitladder):
    path = fitladder.folder / "t.xlsx"
    write_workbook(path, {"Data": sample()})
    whole = path.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:300] + bytes([whole[300] ^ 4]) + whole[301:]):
        path.write_bytes(damaged)
        assert "damaged or incomplete workbook" in fitladder.error("inspect", "t.xlsx")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("t.csv", "x,y\n1,2\n")
    assert "unzip it" in fitladder.error("inspect", "t.xlsx")


def test_every_public_table_has_its_rows_and_columns(fitladder, shared):
    for table in json.loads((shared / "data/tables/index.json").read_text()):
        result = fitladder.json("inspect", shared / "data/tables" / table["name"])
        assert (result["rows"], len(result["columns"])) == (table["rows"], table["columns"]), table["name"]
