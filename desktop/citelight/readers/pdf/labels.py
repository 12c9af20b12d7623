"""Find the printed words that label each field of a form, and the question that a group of boxes answers."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citelight.domain.blocks import one_line
from citelight.readers.lines import continues
from citelight.readers.pdf.characters import Characters
from citelight.readers.printed_lines import Line

_WORD = re.compile(r"(?:(?!\.{3}|[_…☐☑☒□■○●◯◉❏\ue000-\uf8ff])\S)+")
"""Blanks to write on, leaders and printed boxes are not words."""
_REACH = 220
"""The greatest distance from a field to its label, in points."""


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def is_level_with(self, other: "Area") -> bool:
        """Only the first line of a tall field counts."""
        bottom, other_bottom = min(self.bottom, self.top + 18), min(other.bottom, other.top + 18)
        common = min(bottom, other_bottom) - max(self.top, other.top)
        return common > 0.4 * min(bottom - self.top, other_bottom - other.top)

    def gap_to(self, other: "Area") -> float:
        return max(other.left - self.right, self.left - other.right)


class Phrase(NamedTuple):
    text: str
    area: Area


@dataclass
class Choice:
    """What is printed about one check box or radio button."""

    label: Phrase | None = None
    question: Phrase | None = None


def phrases_of(lines: Sequence[Line], characters: Characters, fields: Sequence[Area]) -> list[Phrase]:
    """Cut lines at wide gaps and at fields."""
    phrases: list[Phrase] = []
    for line in lines:
        areas = characters.areas(line.characters).tolist()
        last = None
        for word in _WORD.finditer(line.units):
            first, final = areas[word.start()], areas[word.end() - 1]
            area = Area(min(first[0], final[0]), first[1], max(first[2], final[2]), first[3])
            if last and area.gap_to(last.area) < 0.9 * line.size and not _is_parted(last.area, area, fields):
                sides = (
                    min(area.left, last.area.left),
                    last.area.top,
                    max(area.right, last.area.right),
                    last.area.bottom,
                )
                last = phrases[-1] = Phrase(f"{last.text} {word[0]}", Area(*sides))
            else:
                phrases.append(last := Phrase(word[0], area))
    return [Phrase(one_line(text), area) for text, area in phrases if any(map(str.isalnum, text))]


def _is_parted(one: Area, other: Area, fields: Sequence[Area]) -> bool:
    start, end = min(one.right, other.right), max(one.left, other.left)
    return any(start - 2 < (field.left + field.right) / 2 < end + 2 and field.is_level_with(one) for field in fields)


class Labels:
    def __init__(self, phrases: list[Phrase], fields: Sequence[Area], *, is_right_to_left: bool) -> None:
        self._sign = -1 if is_right_to_left else 1
        self._phrases = [Phrase(text, self._forwards(area)) for text, area in phrases]
        self._fields = [self._forwards(area) for area in fields]

    def of_text_field(self, area: Area) -> str:
        """Return the label that stands before a field, or above it."""
        field = self._forwards(area)
        label = self._beside(field, is_before=True) or self._above(field, 12)
        return label.text if label else ""

    def of_boxes(self, areas: Sequence[Area]) -> list[Choice]:
        boxes = [self._forwards(area) for area in areas]
        choices = {box: Choice() for box in boxes}
        rows = list(_rows(boxes))
        for row in rows:
            self._label_row(row, choices)
        labels = {choice.label for choice in choices.values()}
        for row in rows:
            self._find_questions(row, choices, labels)
        return [choices[box] for box in boxes]

    def _forwards(self, area: Area) -> Area:
        """Mirror a right-to-left page, so that "before" is always on the left."""
        left, right = sorted((self._sign * area.left, self._sign * area.right))
        return Area(left, area.top, right, area.bottom)

    def _label_row(self, row: list[Area], choices: dict[Area, Choice]) -> None:
        """All of a row's labels stand on one side of their boxes, or at the heads of their columns."""
        before = [self._beside(box, is_before=True) for box in row]
        after = [self._beside(box, is_before=False) for box in row]
        heads = [self._column_head(box) for box in row]
        if len(row) > 1 and not any(before[1:]) and all(heads) and len(set(heads)) == len(row):
            labels = heads
        elif all(before) and all(after):
            distances = [
                sum(box.gap_to(p.area) for box, p in zip(row, side, strict=True) if p) for side in (before, after)
            ]
            labels = before if distances[0] < distances[1] - 2 * len(row) else after
        elif all(before) or all(after):
            labels = before if all(before) else after
        else:
            labels = [
                min(filter(None, sides), key=lambda phrase: box.gap_to(phrase.area), default=None)
                or self._above(box, 14)
                for box, *sides in zip(row, after, before, strict=True)
            ]
        for box, label in zip(row, labels, strict=True):
            choices[box].label = label

    def _find_questions(self, row: list[Area], choices: dict[Area, Choice], labels: set[Phrase | None]) -> None:
        """A question stands before its boxes on their line, or else above the first of them."""
        question, previous = None, None
        for box in row:
            choice = choices[box]
            spare = [
                phrase
                for phrase in self._phrases
                if phrase not in labels
                and phrase.area.is_level_with(box)
                and (previous.right if previous else -1e9) < phrase.area.right < box.left + 2
                and not self._labels_text_field(phrase, choices)
            ]
            label = choice.label
            if label and label.area.left < box.left and (parts := re.fullmatch(r"(.+[?:？؟]) (.+)", label.text)):
                question, choice.label = self._whole(Phrase(parts[1], label.area), labels), Phrase(parts[2], label.area)
            elif spare:
                question = self._whole(max(spare, key=lambda phrase: phrase.area.right), labels)
            elif previous is None:
                question = self._question_above(box, choices, labels)
            choice.question, previous = question, box

    def _question_above(self, box: Area, choices: dict[Area, Choice], labels: set[Phrase | None]) -> Phrase | None:
        label = choices[box].label
        option = box
        if label and label.area.is_level_with(box):
            option = Area(min(box.left, label.area.left), box.top, max(box.right, label.area.right), box.bottom)
        above = self._above(option._replace(left=option.left - 20), 26)
        if above is None or self._labels_text_field(above, choices):
            return None
        earlier = [
            (other, choice)
            for other, choice in choices.items()
            if other.top < box.top - 2 and (above == choice.label or other.is_level_with(above.area))
        ]
        if earlier:  # the list goes on
            other, choice = min(earlier, key=lambda pair: abs(pair[0].left - box.left))
            return choice.question if abs(other.left - box.left) < 60 else None
        if not above.text.endswith(("?", ":")) and label and abs(above.area.left - label.area.left) < 2:
            # The label above may have wrapped.
            wrapped = next((c for c in choices.values() if c.label and c.label == self._above(above.area, 4)), None)
            if wrapped:
                return wrapped.question
        return self._whole(above, labels)

    def _whole(self, phrase: Phrase, labels: set[Phrase | None]) -> Phrase:
        """Add the lines above and below that belong to the same sentence."""
        text, first, last = phrase.text, phrase, phrase
        while (above := self._above(first.area, 6)) and above not in labels and continues(above.text, first.text):
            text, first = f"{above.text} {text}", above
        while (below := self._below(last.area)) and below not in labels and continues(last.text, below.text):
            text, last = f"{text} {below.text}", below
        return Phrase(text, phrase.area)

    def _labels_text_field(self, phrase: Phrase, boxes: dict[Area, Choice]) -> bool:
        fields = (field for field in self._fields if field not in boxes and field.is_level_with(phrase.area))
        return any(self._beside(field, is_before=True) == phrase for field in fields)

    def _beside(self, field: Area, *, is_before: bool) -> Phrase | None:
        """Return the nearest phrase on one side of a field, unless another field is nearer."""

        def is_on_that_side(area: Area) -> bool:
            is_left = area.left + area.right < field.left + field.right
            return area != field and is_left == is_before and field.gap_to(area) > -6 and area.is_level_with(field)

        level = [phrase for phrase in self._phrases if is_on_that_side(phrase.area)]
        nearest = min(level, key=lambda phrase: (field.gap_to(phrase.area), phrase.area.top), default=None)
        obstacles = [field.gap_to(other) for other in self._fields if is_on_that_side(other)]
        reach = 2 * _REACH if is_before and field.right - field.left < 30 else _REACH
        return nearest if nearest and field.gap_to(nearest.area) < min([reach, *obstacles]) else None

    def _above(self, area: Area, reach: float) -> Phrase | None:
        over = (p for p in self._phrases if p.area.gap_to(area) < 0 and area.top - reach < p.area.bottom < area.top + 4)
        higher = (phrase for phrase in over if phrase.area.top < area.top - 2)
        return max(higher, key=lambda phrase: (round(phrase.area.bottom / 3), -phrase.area.left), default=None)

    def _below(self, area: Area) -> Phrase | None:
        under = (p for p in self._phrases if p.area.gap_to(area) < 0 and area.top + 2 < p.area.top < area.bottom + 6)
        return min(under, key=lambda phrase: phrase.area.top, default=None)

    def _column_head(self, box: Area) -> Phrase | None:
        return self._above(box._replace(left=box.left - 3, right=box.right + 3), 1e9)


def _rows(boxes: Sequence[Area]) -> Iterator[list[Area]]:
    """Group boxes by their line, from the top, and each line from its start."""
    ordered = sorted(set(boxes), key=lambda box: box.top)
    while ordered:
        row = list(itertools.takewhile(ordered[0].is_level_with, ordered)) or ordered[:1]
        ordered = ordered[len(row) :]
        yield sorted(row)
