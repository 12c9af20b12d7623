import pytest

from citelight.readers.formats import read
from citelight.readers.geometry import patches_of
from typesetting import drawn


def answers(tmp_path, draw, habit="plain"):
    return [block.text for block in read(drawn(tmp_path / "a.pdf", draw, habit)).blocks if block.patches]


def button(canvas, name, value, x, y, *, is_on, is_radio=True):
    if is_radio:
        canvas.acroForm.radio(name=name, value=value, selected=is_on, x=x, y=y - 2, size=12)
    else:
        canvas.acroForm.checkbox(name=name + value, checked=is_on, x=x, y=y - 2, size=12)


def options(canvas, name, x, y, labels, chosen, *, is_label_first, gap=20, is_radio=True):
    for number, label in enumerate(labels):
        width = canvas.stringWidth(label)
        canvas.drawString(x if is_label_first else x + 16, y, label)
        box = x + width + 4 if is_label_first else x
        button(canvas, name, f"v{number}", box, y, is_on=label == chosen, is_radio=is_radio)
        x += width + 16 + gap


@pytest.mark.parametrize("habit", ["plain", "rotated page", "letter by letter"])
@pytest.mark.parametrize("is_label_first", [True, False])
@pytest.mark.parametrize("gap", [4, 60])
@pytest.mark.parametrize("chosen", ["Collect", "Courier", "Parcel post"])
def test_the_chosen_option_is_named_whichever_side_its_label_is_on(tmp_path, habit, is_label_first, gap, chosen):
    def draw(canvas):
        canvas.drawString(60, 722, "Delivery method")
        options(
            canvas, "r", 60, 700, ["Collect", "Courier", "Parcel post"], chosen, is_label_first=is_label_first, gap=gap
        )

    assert answers(tmp_path, draw, habit) == [f"Delivery method: {chosen}: ticked"]


@pytest.mark.parametrize("is_label_first", [True, False])
@pytest.mark.parametrize("is_radio", [True, False])
@pytest.mark.parametrize("is_close", [True, False])
def test_yes_and_no_keep_their_questions(tmp_path, is_label_first, is_radio, is_close):
    def draw(canvas):
        for y, question, chosen in ((700, "Is there an alarm?", "Yes"), (680, "Has it ever flooded?", "No")):
            canvas.drawString(60, y, question)
            x = 65 + canvas.stringWidth(question) if is_close else 450
            options(canvas, f"q{y}", x, y, ["Yes", "No"], chosen, is_label_first=is_label_first, is_radio=is_radio)

    others = ("", "") if is_radio else ("; No: not ticked", "; Yes: not ticked")
    expected = [f"Is there an alarm? Yes: ticked{others[0]}", f"Has it ever flooded? No: ticked{others[1]}"]
    assert answers(tmp_path, draw) == expected


@pytest.mark.parametrize("is_label_first", [True, False])
def test_two_questions_may_share_a_line_and_one_may_wrap(tmp_path, is_label_first):
    def draw(canvas):
        for x, y, question, chosen in (
            (60, 700, "Pets?", "No"),
            (300, 700, "Smoker?", "Yes"),
            (60, 640, "by fire?", "No"),
        ):
            canvas.drawString(x, y, question)
            options(canvas, f"q{x}{y}", x + 70, y, ["Yes", "No"], chosen, is_label_first=is_label_first)
        canvas.drawString(60, 654, "Has the house ever been damaged")

    expected = ["Pets? No: ticked", "Smoker? Yes: ticked", "Has the house ever been damaged by fire? No: ticked"]
    assert answers(tmp_path, draw) == expected


def test_boxes_in_a_grid_are_named_by_the_heads_of_their_columns(tmp_path):
    def draw(canvas):
        for x, head in ((400, "Yes"), (440, "No")):
            canvas.drawString(x, 720, head)
            for y, chosen in ((700, "Yes"), (680, "No")):
                button(canvas, f"q{y}", f"v{x}", x + 2, y, is_on=head == chosen)
        canvas.drawString(60, 700, "Is there an alarm?")
        canvas.drawString(60, 680, "Has it ever flooded?")

    assert answers(tmp_path, draw) == ["Is there an alarm? Yes: ticked", "Has it ever flooded? No: ticked"]


@pytest.mark.parametrize("is_label_first", [True, False])
def test_a_list_of_boxes_is_read_under_its_heading_and_each_is_highlighted(tmp_path, is_label_first):
    def draw(canvas):
        canvas.drawString(60, 720, "Extras wanted:")
        for y, label in ((700, "Projector"), (680, "Tea urn")):
            options(canvas, f"b{y}", 60, y, [label], "Tea urn", is_label_first=is_label_first, is_radio=False)

    document = read(drawn(tmp_path / "a.pdf", draw))
    assert document.blocks[-1].text == "Extras wanted: Tea urn: ticked; Projector: not ticked"
    (box,) = patches_of(document.blocks, start := document.text.index("Tea urn: ticked"), start + 15)
    assert box.bottom == pytest.approx(1 - 678 / 842, abs=0.002)
