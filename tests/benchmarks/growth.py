"""Time and memory to read and split a long PDF and long sheets, against a tenth of each.

python tests/benchmarks/growth.py
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from citelight.models.search_models import SearchModels
from citelight.system import paths


def pdf(path, count):
    from reportlab.pdfgen.canvas import Canvas

    from making import filler

    canvas, sentences = Canvas(str(path)), filler(997)
    for page in range(count):
        for line in range(45):
            canvas.drawString(50, 790 - 16 * line, sentences[(page * 45 + line) % 997].replace("in", f"{page} in", 1))
        canvas.showPage()
    canvas.save()


def orders(count):
    yield ["Order", "Day", "Customer", "Region", "Product", "Units", "Price", "Paid"]
    for n in range(count):
        day, region = date(2020, 1, 1) + timedelta(n % 2000), ("North", "South", "East")[n % 3]
        yield [f"A-{n}", day, f"Customer {n % 4999}", region, f"Part {n % 311}", n % 40, n * 7 % 99_991 / 100, "yes"]


def xlsx(path, count):
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"default_date_format": "d mmm yyyy"}) as book:
        sheet, money = book.add_worksheet(), book.add_format({"num_format": "$#,##0.00"})
        sheet.set_column(6, 6, 12, money)
        for number, row in enumerate(orders(count)):
            sheet.write_row(number, 0, row)


def csv(path, count):
    path.write_text("\n".join(",".join(map(str, row)) for row in orders(count)))


def measured(path, small, tokenizer):
    """Seconds, and megabytes beyond those that the same reader needs for a tiny file."""
    from citelight.indexing import reader_process

    def read(file):
        reader_process.begin(file, (), {})
        reader_process.finish("en", tokenizer)
        return time.perf_counter(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    before, after = read(small), read(path)
    return after[0] - before[0], after[1] - before[1]


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    tokenizer = SearchModels(paths.models(), "english", use_gpu=False).tokenizer_folder()
    with tempfile.TemporaryDirectory() as folder:
        for make, count in ((pdf, 2000), (xlsx, 200_000), (csv, 200_000)):
            files = [Path(folder) / f"{size}.{make.__name__}" for size in (2, count // 10, count)]
            for path in files:
                apart(make, path, int(path.stem))
            (tenth_s, tenth_mb), (seconds, megabytes) = (apart(measured, p, files[0], tokenizer) for p in files[1:])
            print(
                f"{make.__name__} of {count:,}: {seconds:.0f} s, {seconds / tenth_s:.1f} times a tenth's; "
                f"{megabytes:.0f} MB, {megabytes / tenth_mb:.1f} times"
            )


if __name__ == "__main__":
    main()
