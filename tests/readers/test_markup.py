import json

import pytest

from citelight.domain.blocks import Kind
from citelight.system.errors import UnreadableError
from packing import epub, opendocument


def outline(document):
    return [(block.kind.value, block.text) for block in document.blocks]


def test_html_keeps_its_structure_and_loses_its_furniture(saved):
    document = saved(
        "a.HTML",
        """<title>Shop</title><script>track()</script><nav><a href=/>Home</a></nav><main><h1>Returns</h1>
        <p>Within <b>30</b>&nbsp;days,<br>by post.<ol start=4><li><p>Pack it<ul><li>well</ul><li>Send it</ol>
        <table><tr><th>Zone<th>Item<th>Fee<tr><td rowspan=2>EU<td>Box<td>5<tr><td colspan=2>Free</table>
        <pre>a  = 1\n  b</pre><p>10<sup>3</sup> parcels</main><footer>Cookies</footer>""",
    )
    assert outline(document) == [
        ("heading", "Returns"),
        ("paragraph", "Within 30 days, by post."),
        *[("item", text) for text in ("4. Pack it", "• well", "5. Send it")],
        ("header_row", "Zone\tItem\tFee"),
        *[("row", text) for text in ("EU\tBox\t5", "EU\tFree\t")],
        ("code", "a  = 1\n  b"),
        ("paragraph", "10³ parcels"),
    ]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>secret</p>",
        '<div style="font-size:0"><p style="font-size:1em">secret</p></div>',
        "<!-- secret --><template>secret</template><input type=hidden value=secret>",
        '<div style="DISPLAY : None"><p>secret</p></div>',
        '<span style="visibility:hidden">secret</span><span style="opacity:0">secret</span>',
        '<span style="font-size:0px">secret</span><span style="position:absolute;left:-9999px">secret</span>',
        '<div style="max-height:0;overflow:hidden">secret</div>',
        '<font color=white>secret</font><p style="color:#222;background:#222">secret</p>',
        "<style>div {display:block} .a, #b {display:none}</style><div class=a>secret</div><p id=b>secret</p>",
        "<table><tr><td>a<td>b<tr style='display:none'><td>secret<td>secret<tr><td>c<td hidden>secret</table>",
    ],
)
def test_hidden_html_is_left_out(saved, hidden):
    text = saved("a.html", f"<p>Shown.</p>{hidden}").text
    assert ("Shown." in text, "secret" in text) == (True, False)


@pytest.mark.parametrize(
    "source",
    [
        '<div style="font-size:0"><p style="font-size:14px">seen</p></div>',
        '<p style="opacity:0;animation:appear 1s forwards">seen',
        '<div style="font-size:0"><p style="font:14px Arial">seen',
        "<style>@layer base { body {background:navy} }</style><p style='color:white'>seen",
        "<button aria-expanded=false>seen</button><button>Buy</button>",
        "<header><h1>seen</h1></header><main></main>",
        "<font size=2>" * 300 + "seen",
        '<table bgcolor=navy><tr><td style="color:white">seen</table>',
        '<link rel=stylesheet href=dark.css><p style="color:white">seen',
        "<style>body {display:none} p {display:none} p.a {display:block}</style><p class=a>seen",
        "<style>@media print { p {display:none} } p::before {display:none} p:-odd {display:none}</style><p>seen",
    ],
)
def test_what_only_seems_hidden_is_kept(saved, source):
    assert saved("a.html", source).text == "seen"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("租金每月一千元，押金两个月。", "gbk"),
        ("家賃は毎月十万円です。", "shift_jis"),
        ("Café – 5 €", "windows-1252"),
        ("Café", "utf-16"),
    ],
)
def test_html_in_other_encodings(saved, text, encoding):
    assert saved("a.htm", f'<html><meta charset="{encoding}"><p>{text}</p>'.encode(encoding)).text == text


def test_an_epub_is_read_in_order_under_its_chapter_titles(saved):
    book = epub(
        {"The quay": "<p>Boats<a id='x'/> wait.</p><p class='answer'>secret</p>", "Two": "<h2>The sea</h2>Gulls."}
    )
    assert outline(saved("a.epub", book)) == [
        ("heading", "The quay"),
        ("paragraph", "Boats wait."),
        ("heading", "The sea"),
        ("paragraph", "Gulls."),
    ]


def test_a_protected_epub_says_so(saved):
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/text/c%200.xhtml"/></encryption>'}
    with pytest.raises(UnreadableError, match="DRM"):
        saved("a.epub", epub({"One": "x"}, lock))


def test_odt(saved):
    styles = """<style:style style:name="H"><style:text-properties text:display="none"/></style:style>
        <text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"
        style:num-suffix="." text:start-value="4"/><text:list-level-style-number text:level="2" style:num-format="1"
        text:display-levels="2"/></text:list-style>"""
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    body = f"""<text:tracked-changes><text:p>secret</text:p></text:tracked-changes>
        <text:h text:outline-level="1">Terms</text:h><text:list text:style-name="L"><text:list-item>
        <text:p>Rent</text:p><text:list><text:list-item><text:p>Due<text:s/>monthly<text:span text:style-name="H"
        >secret</text:span><text:note><text:note-citation>1</text:note-citation><text:note-body>
        <text:p>In advance</text:p></text:note-body></text:note
        >.</text:p></text:list-item></text:list></text:list-item></text:list><table:table><table:table-header-rows>
        <table:table-row>{cell("Item")}{cell("Fee")}</table:table-row></table:table-header-rows>
        <table:table-row>{cell("Key")}{cell("5")}</table:table-row></table:table>"""
    assert outline(saved("a.odt", opendocument("text", body, styles))) == [
        ("heading", "Terms"),
        ("item", "4. Rent"),
        ("item", "4.1 Due monthly[1]."),
        ("paragraph", "[1] In advance"),
        ("header_row", "Item\tFee"),
        ("row", "Key\t5"),
    ]


def test_rtf(saved):
    source = rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}
{\stylesheet{\s1\b heading 1;}}{\info{\title secret}}{\header\pard Quay Ltd\par}
\pard\s1 Terms\par
\pard Caf\'e9 {\v secret}{\deleted secret}{\f1\'d7\'e2} \u8364? \u-10179?\u-8704? a|b{\footnote\pard In advance} {\field
{\*\fldinst HYPERLINK "http://example.invalid"}{\fldrslt site}}{\pict\bin2 }}}.\par
\pard{\listtext 4.2.\tab}No pets\par
\trowd\cellx100\cellx200\cellx300\pard\intbl A\cell B\cell C\cell\row
\trowd\cellx200\cellx300\pard\intbl one\par two\cell 3\cell\row\pard End}"""
    assert outline(saved("a.rtf", source)) == [
        ("heading", "Terms"),
        ("paragraph", "Café 租 € 😀 a|b site."),
        ("item", "4.2. No pets"),
        ("header_row", "A\tB\tC"),
        ("row", "one two\t\t3"),
        *[("paragraph", text) for text in ("End", "Quay Ltd", "In advance")],
    ]


def test_json_keeps_each_value_with_its_keys(saved):
    source = json.dumps({"name": "Café", "staff": [{"id": 1, "home": {"city": "Oslo"}}], "tags": ["a", None]})
    assert saved("a.json", source.replace("1", "1.50").encode("utf-16")).text.split("\n") == [
        *("name: Café", "tags: a, null", "", "staff", "", "id: 1.50; home: (city: Oslo)"),
    ]
    assert saved("b.json", '{"a": 1, // why\n}').text == '{"a": 1, // why\n}'


def test_code_keeps_its_lines_under_what_they_define(saved):
    source = "import os\n\nclass Till:\n    def total(self):\n        return 1 < 2\n"
    document = saved("till.PY", source)
    assert [b.text for b in document.blocks if b.kind is Kind.HEADING] == ["class Till:", "    def total(self):"]
    assert list(filter(None, document.text.split("\n"))) == list(filter(None, source.split("\n")))
