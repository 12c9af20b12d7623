"""A chat model that says what a test tells it to, behind the real interface."""

from pathlib import Path

from citelight.models.chat import ChatModel


def _lead(method, request, begun):
    if request.startswith("Text: "):
        return "Words:" if method == "write" else "Any words:"
    return "SQL:" if method == "replies" else begun.rpartition("\n")[2]


class Scripted(ChatModel):
    """The script maps the start of a line to what follows: a text, or a list of texts for one time after another.

    Of several options, it takes the shortest that holds the text. With no text, it takes the first.
    A dictionary gives several replies, each with its odds. Where the model is to copy an answer out of a text,
    "Any words:" says whether there are none, and "Words:" gives them.
    """

    def __init__(self, script):
        super().__init__(Path("scripted.gguf"))
        self._script = {lead: [said] if isinstance(said, str | dict) else list(said) for lead, said in script.items()}
        self.prompts = []

    def _ask(self, request, stop):
        asked = request()
        method = asked.method.__name__
        messages, *arguments = asked.arguments
        if method == "room_after":
            yield 4096 - sum(len(message.content) for message in messages) // 3
        elif method != "warm_up":
            self.prompts.append(messages[-1].content)
            yield 1
            said = self._next(_lead(method, messages[-1].content, arguments[0]))
            if method == "write":
                yield from (f" {word}" for word in said.split(" "))
            elif method == "replies":
                yield from (
                    (f" {text}", odds) for text, odds in (said if isinstance(said, dict) else {said: 1}).items()
                )
            else:
                options = arguments[1]
                chosen = min((option for option in options if said in option), key=len) if said else options[0]
                yield [float(option == chosen) for option in options]

    def _next(self, lead):
        replies = self._script.get(lead, [""])
        return replies.pop(0) if len(replies) > 1 else replies[0]
