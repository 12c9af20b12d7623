"""Pack a document that was saved as one XML file into the ZIP archive that its format's reader opens."""

import base64
import copy
import io
import zipfile
from collections.abc import Mapping

from lxml import etree

from citelight.readers.archive import Element, name_of, parsed
from citelight.readers.original import Original
from citelight.system import limits

_FLAT_PACKAGE = "http://schemas.microsoft.com/office/2006/xmlPackage"
_WORD_2003 = "http://schemas.microsoft.com/office/word/2003/wordml"
_OPENDOCUMENT = "urn:oasis:names:tc:opendocument:xmlns:office:1.0"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"

Parts = Mapping[str, tuple[str, bytes]]
"""This gives the media type and the content of each part, by its name."""


def packaged(original: Original, head: str) -> bytes | None:
    """Return the archive, or None if the namespaces in the file's first lines are those of some other XML."""
    for namespace, pack in ((_FLAT_PACKAGE, _office), (_WORD_2003, _word_2003), (_OPENDOCUMENT, _opendocument)):
        if namespace in head:
            limits.TEXT_FILE.check(original.size)
            return pack(parsed(original.data()))
    return None


def _office(root: Element) -> bytes:
    parts = {}
    for part in root.iterfind("{*}part"):
        markup = part.find("{*}xmlData/*")
        data = base64.b64decode(part.findtext("{*}binaryData") or "") if markup is None else etree.tostring(markup)
        parts[part.get(f"{{{_FLAT_PACKAGE}}}name").lstrip("/")] = part.get(f"{{{_FLAT_PACKAGE}}}contentType"), data
    return _package(parts)


def _word_2003(root: Element) -> bytes:
    """Rewrite Word 2003's XML as a DOCX, whose paragraphs, tables and styles are nearly the same."""
    root = parsed(etree.tostring(root).replace(_WORD_2003.encode(), _WORD.encode()))
    body, styles = root.find("{*}body"), root.find("{*}styles")
    for change in list(body.iter("{*}annotation")):
        if change.get(f"{{{_WORD}}}type") == "Word.Deletion":
            change.getparent().remove(change)
    for aside in list(body.iter("{*}footnote", "{*}endnote", "{*}hdr", "{*}ftr", "{*}annotation")):
        if aside.find(".//{*}p") is not None and next(aside.iterancestors("{*}r", "{*}sectPr"), None) is not None:
            body.extend(aside.xpath("*[local-name()='p' or local-name()='tbl'] | */*[local-name()='p']"))
    for label in list(body.iterfind(".//{*}pPr/{*}listPr/{*}t")):
        run = etree.Element(f"{{{_WORD}}}r")
        text = next((value for name, value in label.items() if name.endswith("}val")), "")
        etree.SubElement(run, f"{{{_WORD}}}t").text = f"{text if any(map(str.isalnum, text)) else '•'} "
        label.getparent().getparent().addnext(run)
    for merge in body.iter("{*}vmerge"):
        merge.tag = f"{{{_WORD}}}vMerge"
    etree.strip_tags(body, "{*}sect", "{*}sub-section", "{*}pBdrGroup", "{*}annotation", "{*}content", "{*}hlink")
    document = etree.Element(f"{{{_WORD}}}document")
    document.append(body)
    if styles is None:
        styles = etree.Element(f"{{{_WORD}}}styles")
    return _package(
        {
            "_rels/.rels": _relationship("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": _relationship("styles", "styles.xml"),
            "word/document.xml": (f"{_WORD_TYPE}.document.main+xml", etree.tostring(document)),
            "word/styles.xml": (f"{_WORD_TYPE}.styles+xml", etree.tostring(styles)),
        }
    )


def _opendocument(root: Element) -> bytes:
    styles = etree.Element(root.tag, nsmap=root.nsmap)
    styles.extend(copy.deepcopy(child) for child in root if name_of(child) != "body")
    return _zipped(
        {
            "mimetype": root.get(f"{{{_OPENDOCUMENT}}}mimetype").encode(),
            "META-INF/manifest.xml": b'<manifest xmlns="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"/>',
            "styles.xml": etree.tostring(styles),
            "content.xml": etree.tostring(root),
        }
    )


def _relationship(kind: str, target: str) -> tuple[str, bytes]:
    link = f'<Relationship Id="r1" Type="{_RELATIONSHIP}/{kind}" Target="{target}"/>'
    return _RELATIONSHIPS_TYPE, f'<Relationships xmlns="{_PACKAGE}/relationships">{link}</Relationships>'.encode()


def _package(parts: Parts) -> bytes:
    namespace = f"{_PACKAGE}/content-types"
    types = etree.Element(f"{{{namespace}}}Types", nsmap={None: namespace})
    for name, (media_type, _) in parts.items():
        etree.SubElement(types, f"{{{namespace}}}Override", PartName=f"/{name}", ContentType=media_type)
    return _zipped({"[Content_Types].xml": etree.tostring(types)} | {name: data for name, (_, data) in parts.items()})


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
