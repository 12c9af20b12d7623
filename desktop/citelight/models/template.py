"""Apply a model's own chat template, keeping its control text apart from everything else."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from jinja2 import Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citelight.models.message import Message

_SLOT = re.compile("\ue000(\\d+)\ue001")


class Piece(NamedTuple):
    text: str
    is_control: bool
    """Only the template's own text may become control tokens."""


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


@functools.cache
def _compiled(template: str) -> Template:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    return environment.from_string(template)


def render(template: str, messages: Sequence[Message], *, bos: str, eos: str) -> list[Piece]:
    """The template sees only numbered slots, so nothing in a message can steer it."""
    try:
        text = _compiled(template).render(
            messages=[{"role": role, "content": f"\ue000{i}\ue001"} for i, (role, _) in enumerate(messages)],
            add_generation_prompt=True,
            enable_thinking=False,
            bos_token=bos,
            eos_token=eos,
            raise_exception=_refuse,
        )
    except TemplateError:
        if messages[0].role != "system":
            raise
        # Some models have no system role.
        first = Message("user", f"{messages[0].content}\n\n{messages[1].content}")
        return render(template, [first, *messages[2:]], bos=bos, eos=eos)
    parts = _SLOT.split(text)
    return [Piece(messages[int(part)].content, False) if i % 2 else Piece(part, True) for i, part in enumerate(parts)]
