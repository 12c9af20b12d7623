"""Tell the model how to classify a message. The examples are read once, and stay in its cache."""

from collections.abc import Sequence

from citelight.models.message import Message
from citelight.retrieval.follow_ups import exchanges_in

_EXCHANGES = 2
_LONGEST_TURN = 240

SORTING = """Sort each message that a user sends to an app which answers from their documents. Kinds:
question: asks for something that is written inside the documents
summary: asks for the gist of a document or a part of one
files: asks about the files themselves: which or how many there are, or which mention something
each: asks for the same details from every document
compare: asks for all that changed or differs between documents
rewrite: asks for the earlier answer again, at another length or in another layout, tone or language
draft: asks to write a mail or a letter
chat: thanks, a greeting, or what the app can do
"Names" are the proper names of firms, people or folders in the message. Examples:

Message: can I sublet the flat
Kind: question
The user asks whether
Names: none

Message: Which law governs the Norwick NDA?
Kind: question
The user asks which
Names: Norwick

Message: Worum geht es im Mietvertrag?
Kind: summary

Message: which of my files mention asbestos
Kind: files

Earlier question: How do I claim?
Earlier answer: Fill in form B and send it to the office with your receipts.
Message: too long
Kind: rewrite

Message: Is Alder or Birch cheaper?
Kind: question
The user asks which
Names: Alder; Birch

Message: List the documents I must bring to the notary
Kind: question
The user asks what
Names: none

Message: date and total of every receipt
Kind: each

Message: what's different in the new draft of the lease
Kind: compare

Message: how many scans have I added?
Kind: files

Earlier question: What does Dr Ruiz charge?
Earlier answer: It is $80.
Message: and on Sundays?
Kind: question
In full: What does Dr Ruiz charge on Sundays?
The user asks how much
Names: Ruiz

Earlier question: What is covered?
Earlier answer: Fire and theft.
Message: as a list please
Kind: rewrite

Earlier question: Who signed it?
Earlier answer: Ana Lind.
Message: ¿El horno tiene garantía?
Kind: question
In full: ¿El horno tiene garantía?
The user asks whether
Names: none

Earlier question: Where is the meeting?
Earlier answer: In room 4.
Message: in Spanish
Kind: rewrite

Message: Who signed each contract?
Kind: each

Message: list my letters
Kind: files

Message: write to the bank to dispute the fee
Kind: draft

Message: merci !
Kind: chat"""

SUMMARY = """Note what the user wants summarised. Copy their words. Examples:

Message: sum this up
Document: this
Part: whole
In detail: no

Message: go through pages 3 to 7 of the boiler manual thoroughly
Document: boiler manual
Part: pages
Pages: 3-7
In detail: yes

Message: Resume el capítulo 2 de tesis.pdf
Document: tesis.pdf
Part: section
Section: capítulo 2
In detail: no

Message: gist of the last two pages
Document: this
Part: last pages
Pages: 2
In detail: no

Message: what the handbook says on overtime, in a nutshell
Document: handbook
Part: section
Section: overtime
In detail: no

Message: overview of all my files
Document: all
Part: whole
In detail: no"""

FILES = """Note which of their files the user asks about. Copy their words. Examples:

Message: how many PDFs have I got?
Format: pdf
Sort of document: any
Condition: none
Order: none

Message: which invoices don't mention VAT or tax
Format: any
Sort of document: invoices
Condition: mentions none of
Words: VAT; tax
Order: none

Message: the 3 latest letters
Format: any
Sort of document: letters
Condition: none
Order: newest
How many: 3

Message: Welche Dateien erwähnen Asbest?
Format: any
Sort of document: any
Condition: mentions any of
Words: Asbest
Order: none

Message: biggest file that I changed this week
Format: any
Sort of document: any
Condition: changed this week
Order: largest
How many: 1"""

EACH = """The user wants a table with a row for each document. Note its columns, in their words. Examples:

Message: date and total of every receipt
Sort of document: receipt
Columns: Date; Total
Add up: no

Message: For all files, who is the author?
Sort of document: any
Columns: Who is the author?
Add up: no

Message: Was kosten alle Rechnungen zusammen?
Sort of document: Rechnungen
Columns: Betrag
Add up: yes"""

COMPARE = """The user wants documents compared. Note which, and on what if they say. Copy their words. Examples:

Message: what's different in the new draft of the lease
Documents: lease
Topics: all

Message: compare the Alder and Birch offers on price and warranty
Documents: Alder; Birch
Topics: price; warranty

Message: Was hat sich zwischen Satzung 2023 und Satzung 2025 geändert?
Documents: Satzung 2023; Satzung 2025
Topics: all

Message: how do these two differ
Documents: none
Topics: all"""

DRAFT = """The user wants something written. Note what to look up for it in their documents. Examples:

Message: write to Norwick to dispute the late fee
Search: Norwick late fee
Names: Norwick
Replies to the latest mail: no

Message: answer Ana's most recent email and say yes
Search: email from Ana
Names: Ana
Replies to the latest mail: yes

Message: Schreib eine Kündigung für die Wohnung
Search: Kündigung Wohnung Frist
Names: none
Replies to the latest mail: no"""

CHAT = """Note what sort of message this is, and the code of its language. Examples:

Message: cheers
Sort: thanks
Language: en

Message: Hola
Sort: greeting
Language: es

Message: Was kannst du?
Sort: help
Language: de"""

SHEET = """Say how the question is answered from the sheet: by reading "one row", by counting, adding up or ranking \
"many rows", or "not at all". Examples:

Sheet: staff.csv (Name, Team, Salary)
Message: what do we pay the sales team altogether?
Answered from: many rows

Sheet: orders.xlsx (Order, Customer, Date, Amount)
Message: When was order 1182 placed?
Answered from: one row

Sheet: card.csv (Date, Shop, Amount)
Message: who is the shop's landlord
Answered from: not at all

Sheet: orders.xlsx (Order, Customer, Date, Amount)
Message: Welcher Kunde bestellt am meisten?
Answered from: many rows"""

WHICH_SHEET = """Say which sheet is kept for what the message asks about. Example:

Sheet: trips.csv (Date, Driver, Miles, Fuel cost)
Sheet: staff.xlsx, Pay (Name, Month, Hours, Wage)
Message: what did Ana cost us in May
Best sheet: staff.xlsx, Pay"""


def messages(instructions: str, text: str, history: Sequence[str] = (), sheets: Sequence[str] = ()) -> list[Message]:
    """Return the prompt for a message, with the end of its chat.

    Each text stands on one line, so that none can pose as a field or as another message.
    """
    lines = [f"Sheet: {sheet}" for sheet in sheets]
    for asked, said in exchanges_in(history)[-_EXCHANGES:]:
        lines += [f"Earlier question: {asked[:_LONGEST_TURN]}", f"Earlier answer: {said[:_LONGEST_TURN]}"]
    request = "\n".join(" ".join(line.split()) for line in (*lines, f"Message: {text}"))
    return [Message("system", instructions), Message("user", request)]


OPENING = messages(SORTING, "")
