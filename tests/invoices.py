"""Invoices of several layouts, with the amounts that could be mistaken for their totals."""

import io
import random

from reportlab.pdfgen.canvas import Canvas

_LAYOUTS = [
    "Quay Supplies\nInvoice no.\t{number}\nBill to:\t{customer}\nDate:\t{day} March 2025\n{due}\nItem\tQty\tAmount\n"
    "Paper\t2\t{first}\nToner\t1\t{second}\nSubtotal\t${net}\nVAT 20%\t${tax}\nTotal\t${total}",
    "INVOICE {number}\n\nCustomer: {customer}\nInvoice date: {day} March 2025\n{due}\n\nDesign work ... £{first}\n"
    "Printing ... £{second}\nNet amount ... £{net}\nTax ... £{tax}\nAmount due ... £{total}",
    "Invoice number\tIssued\tClient\tGrand total\n{number}\t{day} March 2025\t{customer}\t€{total}\n\n{due}\n"
    "Your previous bill of €9,999.00 was paid. This one has €{net} of charges and €{tax} of VAT.",
]


def invoices(count):
    """File name -> (content, facts). Every fifth has no due date."""
    rng, found = random.Random(0), {}
    for n in range(1, count + 1):
        first, second = rng.randrange(1000, 300_000) * 5, rng.randrange(1000, 90_000) * 5
        cents = {"first": first, "second": second, "net": first + second, "tax": (first + second) // 5}
        facts = {
            name: f"{amount / 100:,.2f}" for name, amount in (cents | {"total": cents["net"] + cents["tax"]}).items()
        }
        facts |= {"number": f"INV-{1000 + n}", "customer": rng.choice(["Alder Ltd", "Birch & Co"]), "day": n % 28 + 1}
        facts["due"] = f"{facts['day']} April 2025" if n % 5 else ""
        text = _LAYOUTS[n % 3].format(**facts | {"due": facts["due"] and f"Payment due by: {facts['due']}"})
        found[f"bill {n}.{'pdf' if n % 2 else 'txt'}"] = (_printed(text) if n % 2 else text), facts
    return found


def _printed(text):
    canvas = Canvas(data := io.BytesIO())
    for y, line in enumerate(text.split("\n")):
        for x, cell in enumerate(line.split("\t")):
            canvas.drawString(50 + 130 * x, 780 - 20 * y, cell)
    canvas.save()
    return data.getvalue()
