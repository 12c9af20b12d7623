"""Ask the chat model whether some source sentences bear a claim out. The examples stay in its cache."""

import threading
from collections.abc import Sequence

from citelight.models.chat import ChatModel
from citelight.models.completion import Completion
from citelight.models.message import Message
from citelight.retrieval.excerpts import Excerpt
from citelight.retrieval.versions import label_of
from citelight.verification.claims import Claim, Odds
from citelight.verification.parties import owner_line

_INSTRUCTIONS = """Check each statement against its source. The statement may use other words or another language, \
and may leave things out.
"true": the source says all of it.
"false": it changes a figure, a unit, who does what, may and must, more and less, or drops a condition.
"unknown": it adds something that the source does not say.
Examples:

File: club rules.pdf
> Members must not bring guests on Sundays.
Statement: You can't take a friend along on a Sunday.
Verdict: true

File: loan.pdf
> The lender may ask for proof of income.
Statement: The lender has to ask for proof of income.
Verdict: false

File: Alder offer.pdf
> Lieferung innerhalb von zwei Wochen. Die Montage ist inklusive.
Statement: Alder delivers within 14 days.
Verdict: true

File: Alder offer.pdf
> Returns are free if the seal is unbroken.
Statement: Returns are always free.
Verdict: false

File: taxi.jpg
> Total | 41.20.
Question: What did the ride cost?
Statement: It cost you 41.20.
Verdict: true

File: notes.txt
> The hall seats 80.
Statement: The hall seats 80 and has a stage.
Verdict: unknown

File: sale.docx
> The seller pays the notary, and the buyer pays the tax.
Statement: The buyer pays the notary.
Verdict: false

File: gym.txt
> Lockers are emptied nightly. Towels: 2 euros at the desk.
Statement: Don't leave things in a locker overnight, and you can get a towel at reception for two euros.
Verdict: true"""
_KINDS = """Say what each line of an answer or a message is.
"fact": it states something about the world, or gives advice.
"gap": it says only that the documents do not have some information.
"courtesy": a greeting, thanks, a polite request, a signature, a heading or a lead-in.

Line: Pets are not allowed.
This line is a fact

Line: The contract does not say who pays for repairs.
This line is a gap

Line: Could you let me know what you think?
This line is a courtesy

Line: The documents name no fee, but you get a free trial.
This line is a fact

Line: Here are the steps to follow:
This line is a courtesy

Line: Rinse it well and leave it to dry.
This line is a fact"""
_LONGEST_LINE = 900
OPENING = [Message("system", _INSTRUCTIONS), Message("user", "File:")]


class Judge:
    def __init__(self, model: ChatModel, stop: threading.Event) -> None:
        self._model, self._stop = model, stop

    def odds(self, claim: Claim, evidence: Sequence[Excerpt]) -> Odds:
        odds = self._reading(claim, evidence).weigh("Verdict:", ("true", "unknown", "false"))
        return Odds(*odds.values())

    def chance_of_yes(self, claim: Claim, evidence: Sequence[Excerpt]) -> float:
        """Return the chance that the question's answer is Yes. The model is not shown what the claim opens with."""
        lead = f"{claim.question[-_LONGEST_LINE:]} Answer (yes or no):"
        return self._reading(claim, evidence).chance(lead, "yes", rather_than="no")

    def kinds(self, claim: Claim) -> dict[str, float]:
        """Return the odds that the sentence is a fact, a gap or a courtesy."""
        completion = Completion.instructed(self._model, _KINDS, f"Line: {claim.text[:_LONGEST_LINE]}", self._stop)
        return completion.weigh("This line is a", ("fact", "gap", "courtesy"))

    def _reading(self, claim: Claim, evidence: Sequence[Excerpt]) -> Completion:
        """Start a completion with the evidence and the claim.

        Each text stands on one line, so that none can pose as a statement or a verdict.
        """
        lines, source, heading = [], None, ""
        for excerpt in evidence:
            if excerpt.hit.source != source:
                source, heading = excerpt.hit.source, ""
                owner = owner_line(claim, source, evidence)
                lines.append(label_of(source) + (f" ({owner})" if owner else ""))
            if excerpt.heading not in (heading, "", excerpt.text):
                lines.append(f"# {excerpt.heading}")
            heading = excerpt.heading
            lines.append(f"> {excerpt.readable}")
        # After a yes-or-no question, a small model takes "false" for its answer.
        lines += [f"Question: {claim.question}"] if claim.question and claim.opening is None else []
        lines += [f"Statement: {claim.text}"] if claim.text else []
        request = "\n".join(" ".join(line.split())[:_LONGEST_LINE] for line in lines)
        return Completion(self._model, [OPENING[0], Message("user", request)], self._stop)
