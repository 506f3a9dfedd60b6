"""Files that are past each of the limits on input."""

import gzip
import io
import json
import os
import struct
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from stance_core.ingest import limits


def workbook(*cells):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(*cell)
    return content.getvalue()


def xls(*cells):
    """An xls file with the header "text" and a 7 in each of `cells`, in the fewest records and sectors."""

    def record(kind, form="", *fields):
        return struct.pack(f"<2H{form}", kind, struct.calcsize(f"<{form}"), *fields)

    def entry(name, kind, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, start, size)
        return struct.pack("<64sH2B3i36x2i4x", *fields)

    stream = record(0x809, "2H12x", 0x600, 5) + record(0x85, "I4Bc", 37, 0, 0, 1, 0, b"S") + record(0xA)
    stream += record(0x809, "2H12x", 0x600, 16) + record(0x204, "4HB4s", 0, 0, 0, 4, 0, b"text")
    stream += b"".join(record(0x203, "3Hd", *cell, 0, 7) for cell in cells) + record(0xA)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    table = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return (
        header.ljust(512, b"\xff")
        + table.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + stream.ljust(4096, b"\0")
    )


def ods(text, rows=1, columns=1):
    """As LibreOffice writes it, with the empty rest of the sheet as repeated cells."""

    def row(value, times=1, width=1):
        return (
            f'<table:table-row table:number-rows-repeated="{times}">'
            f'<table:table-cell office:value-type="string" table:number-columns-repeated="{width}">'
            f"<text:p>{value}</text:p></table:table-cell>{rest}"
        )

    rest = '<table:table-cell table:number-columns-repeated="15000"/></table:table-row>'
    sheet = (
        f'{row("text")}{row(text, rows, columns)}<table:table-row table:number-rows-repeated="1000000">{rest}'
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="S">{sheet}</table:table></office:body>'
        )
    return content.getvalue()


def repeated_cell():
    text = "a" * 32_000
    return workbook(*((row, 0, text) for row in range(34_000)))


def repeated_value():
    content, text = io.BytesIO(), pa.DictionaryArray.from_arrays([0] * 100_000, ["a" * 90_000])
    pq.write_table(pa.table({"text": text}), content, store_schema=False)
    return content.getvalue()


def many_files():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for number in range(limits.ARCHIVE_MEMBERS + 1):
            archive.writestr(str(number), "text\na\n")
    return content.getvalue()


def write_sparse(path, start, megabytes):
    """A large file that takes no room on disk."""
    path.write_bytes(start + b" " * 20_000)
    os.truncate(path, megabytes * 10**6)


# The start of a file, and a size in MB just over its limit.
TOO_LARGE = {
    "file": (b"a,b\n", 100_001),
    "XML graph": (b"<graphml>", 1_001),
    "xls file": (bytes.fromhex("d0cf11e0"), 1_001),
}
# A function that makes the file, and part of the message that refuses it.
TOO_MUCH = {
    "unpacked size": (lambda: gzip.compress(bytes(limits.UNPACK_ALLOWANCE + 1), 1), "unpacks to more"),
    "archives in archives": (
        lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))),
        "nested",
    ),
    "line": (lambda: b"text\n" + b"a" * 2 * limits.LINE_BYTES, "line is over"),
    "JSON record": (lambda: b'[{"text": "' + b"a" * 3 * limits.LINE_BYTES, "over the limit"),
    "nested arrays": (lambda: b"[" * 100_000, "nested"),
    "nested objects": (lambda: b'{"text": "a"}\n' + b'{"a":' * 100_000, "nested"),
    "nested XML": (lambda: b"<graphml>" + b"<a>" * 100_000, "nested"),
    "XML entities": (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><graphml/>', "entity"),
    "columns": (lambda: b"text" + b",a" * 100_000, "columns"),
    "sheet": (lambda: workbook((0, 0, "text"), (1_000_000, 16_000, "a")), "spans over"),
    "one cell many times": (repeated_cell, "MB of text"),
    "one value many times": (repeated_value, "unpacks to over"),
    "xls sheet": (lambda: xls((65_535, 60_000)), "spans over"),
    "ods sheet": (lambda: ods("a", 40_000, 1_000), "spans over"),
    "ods text": (lambda: ods('<text:s text:c="2000000000"/>'), "MB of text"),
    "quotes that never close": (lambda: "id,text\n" + 'x","y\n' * 5_000, "many quotes"),
    "one long JSON object": (lambda: b'{"a": {"b": [' + b"1234567890123," * 3_000_000, "over the limit"),
    "files in an archive": (many_files, "10,000 packed files"),
    "JSON columns": (lambda: json.dumps([{"text": "a", **dict.fromkeys(range(2_001), 1)}]), "columns"),
    "targets": (lambda: "text,target\n" + "".join(f"a,{n}\n" for n in range(600)), "500 targets"),
    "cut archive": (lambda: gzip.compress(b"text\nhello\n")[:-9], "cannot be unpacked"),
}
