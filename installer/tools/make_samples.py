"""Write the documents of the built-in Samples collection into resources/samples. All of it is fiction."""

from pathlib import Path

import docx
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate, Table

SAMPLES = Path(__file__).resolve().parents[2] / "resources" / "samples"

Section = tuple[str, list[str | list[list[str]]]]

LEASE: list[Section] = [
    (
        "1. The property and the term",
        [
            "This agreement is made on 12 February 2026 between Alder Quay Homes Ltd (the Landlord) and the person "
            "named in the schedule (the Tenant). The Landlord lets Flat 7, 18 Alder Quay, together with parking "
            "space 22 and one storage cage in the basement.",
            "The lease begins on 1 March 2026 and runs for a fixed term of twelve months. After that it continues "
            "from month to month until either party ends it under section 6.",
        ],
    ),
    (
        "2. Rent and other charges",
        [
            "The rent is £1,150 a month, payable in advance on the first day of each month by standing order. Rent "
            "that is more than 14 days late bears interest at 3% above the Bank of England base rate.",
            [
                ["Charge", "Amount", "When it is due"],
                ["Rent", "£1,150", "Monthly"],
                ["Deposit", "£1,325", "Before moving in"],
                ["Parking space", "£45", "Monthly"],
                ["Service charge", "£180", "Quarterly"],
                ["Replacement key", "£25", "On request"],
            ],
            "The Tenant pays for electricity, water, broadband and council tax. The Landlord may raise the rent once "
            "a year, by no more than 4%, after giving one month's notice in writing.",
        ],
    ),
    (
        "3. The deposit",
        [
            "The deposit is held in a government-approved protection scheme. It is returned within 10 days of the "
            "end of the lease, less any unpaid rent and the cost of damage beyond fair wear and tear."
        ],
    ),
    (
        "4. Repairs",
        [
            "The Landlord keeps the structure, the heating, the plumbing and the wiring in good repair. A loss of "
            "heating or hot water is attended to within 24 hours, and other faults within 7 working days.",
            "The Tenant replaces light bulbs and smoke alarm batteries, and reports any fault promptly. The Landlord "
            "may enter to inspect or repair after giving 48 hours' warning, or at once in an emergency.",
        ],
    ),
    (
        "5. Living in the flat",
        [
            "The Tenant may keep one cat or one small dog with the Landlord's written consent. Smoking is not "
            "permitted anywhere in the building. The Tenant must not sublet the flat or offer it for holiday stays.",
            "Pictures may be hung, but walls may be repainted only with permission. "
            "Quiet hours run from 11 pm to 7 am.",
        ],
    ),
    (
        "6. Ending the lease",
        [
            "The Tenant may end the lease by giving two months' written notice, but not so that it ends within the "
            "first six months. The Landlord may end it after the fixed term by giving four months' written notice.",
            "On leaving, the Tenant returns all keys, removes all belongings and gives a forwarding address. Items "
            "left behind are stored for 28 days and may then be disposed of.",
        ],
    ),
]

HANDBOOK: list[Section] = [
    (
        "Working hours",
        [
            "The standard week at Fernhill Studio is 37.5 hours. Core hours are 10:00 to 15:30, and you may arrange "
            "the rest of your day as you like. You may work from home on up to three days a week."
        ],
    ),
    (
        "Leave",
        [
            "Full-time staff get 27 days of annual leave a year, in addition to public holidays. Up to 5 unused days "
            "may be carried into the next year, and must be taken by 31 March.",
            "If you are ill, tell your manager before 9:30 on the first day. A doctor's note is needed from the "
            "eighth day of absence. New parents get 20 weeks of leave on full pay.",
        ],
    ),
    (
        "Travel and expenses",
        [
            "Claim expenses within 30 days, with a receipt for each item. Alcohol and parking fines are not refunded.",
            [
                ["Expense", "Limit", "Approved by"],
                ["Hotel, per night", "£140", "Your manager"],
                ["Meals, per day", "£35", "No approval needed"],
                ["Own car, per mile", "£0.45", "Your manager"],
                ["Training, per year", "£900", "Head of department"],
            ],
        ],
    ),
    (
        "Equipment",
        [
            "Your laptop is replaced every four years. Report a lost or stolen device to the IT desk within one hour, "
            "so that it can be locked before anyone reads what is on it."
        ],
    ),
]

HEAT_PUMP = """\
# Norvik H8 heat pump: owner's guide

## Everyday use

The H8 works best at a **steady temperature**. Turning it off overnight uses more electricity, because the backup
heater then has to warm the house in the morning. For a holiday, hold the leaf button for three seconds.

## Looking after it

- Rinse the air filter in warm water every three months.
- Keep 50 cm clear around the outdoor unit.
- Have it serviced once a year by a certified engineer.

## Error codes

| Code | Meaning | What to do |
|---|---|---|
| E1 | The air filter is blocked | Rinse the filter |
| E2 | The outdoor unit is iced up | Wait 20 minutes for it to defrost |
| E4 | The water pressure is too low | Open the filling valve until the gauge shows 1.5 bar |
| E7 | A sensor has failed | Call an engineer |

## Warranty

The compressor is covered for seven years, and all other parts for three. The warranty lapses if a yearly service
is missed.
"""


def write_lease(path: Path) -> None:
    ink = colors.HexColor("#1f2a44")
    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=12.5, leading=18, spaceAfter=9)
    heading = ParagraphStyle(
        "heading",
        fontName="Helvetica-Bold",
        fontSize=13,
        textColor=ink,
        spaceBefore=16,
        spaceAfter=9,
        keepWithNext=1,
    )
    title = ParagraphStyle("title", heading, fontSize=22, leading=28)
    flow: list[Flowable] = [Paragraph("Residential Lease", title)]
    for name, parts in LEASE:
        flow.append(Paragraph(name, heading))
        for part in parts:
            if isinstance(part, str):
                flow.append(Paragraph(part, body))
                continue
            table = Table(part, colWidths=[165, 110, 165], rowHeights=22, spaceBefore=4, spaceAfter=14)
            table.setStyle(
                [
                    ("FONT", (0, 0), (-1, -1), "Helvetica", 11),
                    ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 11),
                    ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
                    ("LINEBELOW", (0, 0), (-1, -1), 0.5, colors.lightgrey),
                    ("LINEBELOW", (0, 0), (-1, 0), 1, ink),
                ]
            )
            flow.append(table)

    def footer(canvas: Canvas, _: object) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.drawCentredString(A4[0] / 2, 40, f"A fictional sample, page {canvas.getPageNumber()}")

    pdf = SimpleDocTemplate(str(path), pagesize=A4, title="Residential Lease", author="Citelight", invariant=1)
    pdf.build(flow, onFirstPage=footer, onLaterPages=footer)


def write_handbook(path: Path) -> None:
    document = docx.Document()
    document.core_properties.author = "Citelight"
    document.add_heading("Staff handbook", 0)
    for name, parts in HANDBOOK:
        document.add_heading(name, 1)
        for part in parts:
            if isinstance(part, str):
                document.add_paragraph(part)
                continue
            table = document.add_table(0, len(part[0]), "Light List Accent 1")
            for texts in part:
                for cell, text in zip(table.add_row().cells, texts, strict=True):
                    cell.text = text
    document.save(str(path))


if __name__ == "__main__":
    write_lease(SAMPLES / "Flat lease.pdf")
    write_handbook(SAMPLES / "Staff handbook.docx")
    (SAMPLES / "Heat pump guide.md").write_text(HEAT_PUMP, "utf-8")
