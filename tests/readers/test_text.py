import textwrap
from dataclasses import replace

import pytest

from citelight.domain.blocks import Kind
from citelight.readers.formats import read
from citelight.system import limits
from citelight.system.errors import SkippedError, UnreadableError
from making import filler

GERMAN = "KÜNDIGUNG\n\nDie Frist beträgt drei Monate. Die Kaution von 1.500 € wird zurückgezahlt – „sofort“.\n"


def from_bytes(path, data):
    path.write_bytes(data)
    return read(path)


@pytest.mark.parametrize("name", ["a.txt", "A.TXT", "à 😀.md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, encoding, line_end):
    saved = from_bytes(tmp_path / name, GERMAN.replace("\n", line_end).encode(encoding))
    assert saved.text == GERMAN.strip()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("租金每月一千元，押金两个月，合同期满后退还。", "gbk"),
        ("家賃は毎月十万円です。敷金は二か月分です。", "shift_jis"),
        ("The rent is £950 a month.", "cp1252"),
        ("The end. " * 30_000 + "Café.", "utf-8"),
    ],
    ids=["gbk", "shift-jis", "one pound sign", "a late accent"],
)
def test_other_encodings(tmp_path, text, encoding):
    assert from_bytes(tmp_path / "a.txt", text.encode(encoding)).text.split() == text.split()


def test_wrapped_lines_are_joined_but_a_list_is_not(tmp_path):
    paragraph = " ".join(filler(12))
    text = f"Notes\n=====\n{textwrap.fill(paragraph, 72)}\n\nBuy milk\nCall Sam\n- one\n- two"
    assert [(b.kind, b.text) for b in from_bytes(tmp_path / "a.txt", text.encode()).blocks] == [
        (Kind.HEADING, "Notes"),
        (Kind.PARAGRAPH, paragraph),
        (Kind.PARAGRAPH, "Buy milk"),
        (Kind.PARAGRAPH, "Call Sam"),
        (Kind.ITEM, "- one"),
        (Kind.ITEM, "- two"),
    ]


def test_markdown_keeps_its_structure_and_loses_its_markup(tmp_path):
    source = (
        "# Guide\n\nA **bold** [link](http://example.invalid) and\n`code`.\n\n3. first\n4. second\n\n"
        "| A | B |\n|---|---|\n| 1 | 2 |\n\n<!-- unseen -->\n\n```\nx = 1\n```\n"
    )
    document = from_bytes(tmp_path / "a.md", source.encode())
    assert document.text == "Guide\n\nA bold link and code.\n\n3. first\n4. second\n\nA\tB\n1\t2\n\nx = 1"
    assert document.blocks[1].marks == ((2, 6, "bold"), (16, 20, "code"))
    assert [block.kind for block in document.blocks[-3:]] == [Kind.HEADER_ROW, Kind.ROW, Kind.CODE]


@pytest.mark.parametrize(
    ("name", "data", "error", "reason"),
    [
        ("a.txt", b"", SkippedError, "empty"),
        ("a.md", b" \n\n ", SkippedError, "no text"),
        ("a.pages", b"x", SkippedError, "export it as .docx"),
        ("a.exe", b"x", SkippedError, "does not read this kind"),
        ("a.txt", bytes(range(256)) * 9, UnreadableError, "not a text file"),
    ],
    ids=["empty", "blank", "pages", "program", "binary"],
)
def test_what_cannot_be_read_gets_a_reason(tmp_path, name, data, error, reason):
    with pytest.raises(error, match=reason):
        from_bytes(tmp_path / name, data)


def test_a_file_past_the_size_limit_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE", replace(limits.FILE, most=1))
    with pytest.raises(SkippedError, match="larger than 1 MB"):
        from_bytes(tmp_path / "a.pdf", b"x" * (2**20 + 1))


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xa0"])
def test_a_stray_byte_leaves_the_rest_of_a_utf8_file_whole(saved, stray):
    text = "The crème brûlée costs 6 € at Zoë’s café."
    assert text in saved("a.txt", f"{text}\n\nThe van".encode() + stray + b"s driver comes on Friday.").text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_log_that_is_full_of_terminal_codes_is_read(saved, encoding):
    line = "\x1b[2K\x1b[38:5:9mERROR\x1b(B\x1b[m \x1b]8;;file:a\x1b\\tape\x1b]8;;\x07 \x1b[?25lis \x1b[1mfull\x1b[0m."
    assert saved("a.log", line.encode(encoding)).text == "ERROR tape is full."


def test_markdown_is_read_to_the_end_however_deep_its_lists_or_else_refused(saved):
    def outline(depth):
        return "".join(f"{'  ' * level}- level {level + 1}\n" for level in range(depth)) + "\nThe end."

    assert [block.text for block in saved("a.md", outline(99)).blocks[-2:]] == ["• level 99", "The end."]
    with pytest.raises(SkippedError, match="nested more than 200"):
        saved("a.md", outline(150))


def test_a_markdown_footnote_of_one_word_is_kept(saved):
    assert saved("a.md", "4,200[^3] crates\n\n[^3]: Estimated.").text == "4,200[^3] crates\n\n[^3]: Estimated."


def test_colour_codes_and_unbreakable_spaces_change_nothing(tmp_path):
    blocks = from_bytes(
        tmp_path / "a.md", "\x1b[32m#\u00a0Guide\x1b[0m\n\nUse a List<String> for the names.".encode()
    ).blocks
    assert [(b.kind, b.text) for b in blocks] == [
        (Kind.HEADING, "Guide"),
        (Kind.PARAGRAPH, "Use a List<String> for the names."),
    ]
