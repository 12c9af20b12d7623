"""Apply a model's own chat template, keeping its control text apart from everything else."""

import functools
import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citelight.models import thinking
from citelight.models.message import Message

_SLOT = re.compile("\ue000(\\d+)\ue001")


class Piece(NamedTuple):
    text: str
    is_control: bool
    """Only the template's own text may become control tokens."""


class _Generation(Extension):
    """`{% generation %}` marks the assistant's words for training, and changes no text."""

    tags = {"generation"}  # noqa: RUF012  (Jinja's own declaration)

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


@functools.cache
def _compiled(template: str) -> Template:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols", _Generation]
    )
    return environment.from_string(template)


def render(template: str, messages: Sequence[Message], *, bos: str, eos: str) -> list[Piece]:
    """Return the prompt up to where the answer begins.

    The template sees only numbered slots, so nothing in a message can steer it.
    """

    def rendered(roles: Sequence[str]) -> str:
        return _compiled(template).render(
            messages=[{"role": role, "content": f"\ue000{i}\ue001"} for i, role in enumerate(roles)],
            add_generation_prompt=roles[-1] != "assistant",
            enable_thinking=False,
            bos_token=bos,
            eos_token=eos,
            raise_exception=_refuse,
            strftime_now=datetime.now().strftime,
        )

    roles = [message.role for message in messages]
    try:
        text = rendered(roles)
        before_answer, slot, _ = rendered([*roles, "assistant"]).partition(f"\ue000{len(roles)}\ue001")
    except TemplateError:
        if messages[0].role != "system":
            raise
        # Some models have no system role.
        first = Message("user", f"{messages[0].content}\n\n{messages[1].content}")
        return render(template, [first, *messages[2:]], bos=bos, eos=eos)
    # gpt-oss leaves the model to choose between thinking and answering. A finished turn shows how an answer opens.
    if slot and before_answer.startswith(text) and not thinking.has_tag(before_answer[len(text) :]):
        text = before_answer
    parts = _SLOT.split(text + thinking.closing(text))
    return [Piece(messages[int(part)].content, False) if i % 2 else Piece(part, True) for i, part in enumerate(parts)]
