import re

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from citelight.domain.blocks import Kind
from citelight.readers.formats import read
from citelight.system.errors import UnreadableError
from making import SAMPLES
from packing import unzipped, zipped


def with_body(path, *elements):
    document = docx.Document()
    for xml in elements:
        document.element.body.insert(-1, parse_xml(xml.replace(">", f" {nsdecls('w')}>", 1)))
    document.save(path)
    return read(path)


def test_headings_and_tables_keep_their_order():
    blocks = read(SAMPLES / "Staff handbook.docx").blocks
    assert [(b.level, b.text) for b in blocks if b.kind is Kind.HEADING][:2] == [
        (1, "Staff handbook"),
        (2, "Working hours"),
    ]
    kinds = [block.kind for block in blocks]
    header = blocks[kinds.index(Kind.HEADER_ROW)]
    assert header.text == "Expense\tLimit\tApproved by"
    assert blocks[kinds.index(Kind.HEADER_ROW) + 1].text == "Hotel, per night\t£140\tYour manager"


def test_text_is_read_as_word_shows_it_with_changes_accepted(tmp_path):
    document = with_body(
        tmp_path / "a.docx",
        "<w:p><w:r><w:t xml:space='preserve'>Rent is </w:t></w:r><w:del><w:r><w:delText>800</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:rPr><w:b/></w:rPr><w:t>950</w:t></w:r></w:ins>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>",
        "<w:sdt><w:sdtContent><w:p><w:r><w:t>In a control</w:t></w:r></w:p></w:sdtContent></w:sdt>",
        "<w:p><w:r><w:pict><w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p>"
        "</w:txbxContent></w:pict></w:r></w:p>",
    )
    assert document.text == "Rent is 950\n\nIn a control\n\nIn a box"
    assert document.blocks[0].marks == ((8, 11, "bold"),)


def test_merged_cells_keep_every_value_under_its_column(tmp_path):
    document = docx.Document()
    table = document.add_table(3, 3)
    for (y, x), text in {(0, 0): "Site", (0, 1): "Item", (0, 2): "Cost", (1, 0): "North", (1, 1): "Tiles"}.items():
        table.cell(y, x).text = text
    table.cell(1, 2).text, table.cell(2, 1).text = "40", "Included"
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(2, 1).merge(table.cell(2, 2))
    document.save(path := tmp_path / "a.docx")
    assert read(path).text == "Site\tItem\tCost\nNorth\tTiles\t40\nNorth\tIncluded\t"


def test_clause_numbers_are_worked_out(tmp_path):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{i}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for i, (style, text) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerRoman", "(%3)")])
    )
    numbering = document.part.numbering_part.element
    numbering.append(parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="71"><w:abstractNumId w:val="70"/></w:num>'))
    for depth in (0, 1, 1, 2, 2, 0, 1):
        numbered = f'<w:numPr {nsdecls("w")}><w:ilvl w:val="{depth}"/><w:numId w:val="71"/></w:numPr>'
        document.add_paragraph("x")._p.get_or_add_pPr().append(parse_xml(numbered))
    document.save(path := tmp_path / "a.docx")
    assert read(path).text.split("\n") == ["1. x", "1.1 x", "1.2 x", "(i) x", "(ii) x", "2. x", "2.1 x"]


@pytest.mark.parametrize(("data", "reason"), [(b"not a zip", "damaged"), (b"\xd0\xcf\x11\xe0" * 9, "password")])
def test_what_is_no_word_file_gets_a_reason(tmp_path, data, reason):
    (path := tmp_path / "a.docx").write_bytes(data)
    with pytest.raises(UnreadableError, match=reason):
        read(path)


def test_notes_comments_headers_and_footers_are_read(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Rent is due monthly.")
    paragraph._p.append(parse_xml(f'<w:r {nsdecls("w")}><w:footnoteReference w:id="7"/></w:r>'))
    document.add_comment(paragraph.runs[0], "Too early?", author="Ida")
    document.add_paragraph("No pets.")
    document.sections[0].header.paragraphs[0].text = "Quay Ltd"
    document.sections[0].footer.paragraphs[0].text = "Draft 3"
    note = '<w:footnote w:id="7"><w:p><w:r><w:t>In advance.</w:t></w:r></w:p></w:footnote>'
    markup = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, markup, document.part.package)
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(path := tmp_path / "a.docx")
    assert read(path).text.split("\n\n") == [
        *("Rent is due monthly.[1]", "Comment by Ida: Too early?", "[1] In advance.", "No pets."),
        *("Headers and footers", "Quay Ltd", "Draft 3"),
    ]


def test_deleted_rows_and_clauses_are_gone_and_not_counted(tmp_path):
    def clause(text, mark=""):
        return f"<w:p><w:pPr><w:pStyle w:val='ListNumber'/><w:rPr>{mark}</w:rPr></w:pPr>{text}</w:p>"

    def row(text, mark=""):
        return (
            f"<w:tr><w:trPr>{mark}</w:trPr><w:tc><w:p>{run(text)}</w:p></w:tc><w:tc><w:p>{run(5)}</w:p></w:tc></w:tr>"
        )

    run = "<w:r><w:t>{}</w:t></w:r>".format
    document = with_body(
        tmp_path / "a.docx",
        *(clause(run("Rent")), clause(f"<w:del>{run('secret')}</w:del>", "<w:del/>"), clause(run("Pets"))),
        f"<w:tbl>{row('secret', '<w:del/>')}{row('Key')}</w:tbl>",
    )
    assert document.text == "1. Rent\n2. Pets\n\nKey\t5"


def test_text_that_its_style_hides_is_left_out_and_nested_tables_are_kept(tmp_path):
    document = docx.Document()
    document.styles.add_style("Unseen", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    outer = document.add_table(1, 2)
    outer.cell(0, 0).paragraphs[0].add_run("Fees").add_tab()
    outer.cell(0, 0).paragraphs[0].add_run("secret", "Unseen")
    for cell, text in zip(outer.cell(0, 1).add_table(2, 2)._cells, ("Key", "5", "Lock", "9"), strict=True):
        cell.text = text
    document.save(path := tmp_path / "a.docx")
    assert read(path).text == "Fees\tKey, 5; Lock, 9"


def test_a_strict_file_reads_like_an_ordinary_one(saved):
    path = SAMPLES / "Staff handbook.docx"
    ordinary = rb"http://schemas\.openxmlformats\.org/(wordprocessingml|officeDocument)/2006/"
    strict = {n: re.sub(ordinary, rb"http://purl.oclc.org/ooxml/\1/", data) for n, data in unzipped(path).items()}
    assert saved("a.docx", zipped(strict)).blocks == read(path).blocks


def test_powers_symbols_and_fields_read_as_they_look(tmp_path):
    def field(step):
        return f"<w:r><w:fldChar w:fldCharType='{step}'/></w:r>"

    run = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>".format
    inner = field("begin") + field("separate") + run("F") + field("end")
    document = with_body(
        tmp_path / "a.docx",
        f"<w:p>{run(10)}<w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>6</w:t></w:r>{run(' in 5 ')}"
        f"<w:r><w:sym w:font='Symbol' w:char='F06D'/></w:r>{run('g for ')}"
        f"{field('begin')}{inner}{field('separate')}{run('Ms')}{field('end')}</w:p>",
    )
    assert document.text == "10⁶ in 5 µg for Ms"


def test_a_file_that_has_lost_a_picture_is_still_read(saved):
    members = unzipped(path := SAMPLES / "Staff handbook.docx")
    name, link = "word/_rels/document.xml.rels", b'<Relationship Id="x" Type="image" Target="NULL"/></Relationships>'
    assert saved("a.docx", zipped(members | {name: members[name].replace(b"</Relationships>", link)})) == read(path)
