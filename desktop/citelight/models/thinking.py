"""Recognise the tags between which a model thinks, so that they are closed before it thinks anything."""

_TAGS = {"<think>": "</think>", "[THINK]": "[/THINK]", "<seed:think>": "</seed:think>", "<thinking>": "</thinking>"}


def has_tag(text: str) -> bool:
    return any(tag in text for tag in _TAGS)


def closing(text: str) -> str:
    """Return what closes the thinking that the end of this text opens, or nothing."""
    return next((f"\n{end}\n\n" for tag, end in _TAGS.items() if text.rstrip().endswith(tag)), "")


def may_open(text: str) -> bool:
    """Return whether this start of a reply could still turn out to be an opening tag."""
    return any(tag.startswith(text.lstrip()) for tag in _TAGS)
