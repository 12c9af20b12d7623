"""How often does the check mark an altered sentence, and how often a true one?

    python tests/benchmarks/checking.py FOLDER_OF_DOCUMENTS

True sentences are drawn from the documents, then shortened and respelled without changing what they say. Each is
also altered in one fact, half of the time with a number or name from its own passage. The check sees the whole
passage, and a question made of a few of the sentence's words.
"""

import argparse
import calendar
import random
import re
from collections import Counter
from pathlib import Path

from citelight import folders
from citelight.answering.choosing import Excerpt
from citelight.answering.citing import Citer
from citelight.indexing.reader import content_of
from citelight.library.documents import Source
from citelight.library.files import Stamp
from citelight.models.searchers import SearchModels
from citelight.process import Child
from citelight.search.hit import Hit

MONTHS = [month for month in calendar.month_name if month not in ("", "May")]
SMALL = ["two", "three", "four", "five", "six", "seven", "eight", "nine"]
YEAR = r"(?<![\d.,])(?:1[0-9]|20)\d\d(?![\d]|[.,]\d)"
NUMBER = rf"(?<![\w.,])(?!{YEAR})\d+(?:[.,]\d+)*(?![\w])|\b(?:{'|'.join(SMALL)})\b"
NAME = rf"(?<=[a-z,] )(?!{'|'.join(calendar.month_name[1:])})[A-Z][a-z]{{3,}}\b"
VERB = r"\b(is|are|was|were|has|have|had|can|will|shall|may|must|would|could)"


def reworded(sentence, rng):
    """The same claim, or a part of it."""
    text = re.sub(r"^[\d.]+\.\d* ", "", sentence)  # a clause's number is no part of what it claims
    text = re.sub(r" \([^()]*\)", "", text)
    text = re.sub(r"(\d) million\b", lambda m: rng.choice([f"{m[1]}m", m[0]]), text)
    text = re.sub(r"(?<![\d.,])(\d{1,3}),(\d{3})(?![\d,])", r"\1\2", text)
    text = re.sub(r"(\d)%", r"\1 percent", text)
    text = re.sub(
        rf"(?<!-)\b({'|'.join(SMALL)})\b(?![ -](hundred|thousand))", lambda m: str(SMALL.index(m[1]) + 2), text
    )
    text = re.sub(rf"\b({'|'.join(MONTHS)}) (\d\d?), ", r"\2 \1 ", text)
    text = re.sub(r"\b(is|was|were|does|did|has|had) not\b", r"\1n't", text)
    text = re.sub(
        r"^((?:In|On|By|After|During) [^,]{3,30}), (.*)\.$", lambda m: f"{m[2]} {m[1][0].lower()}{m[1][1:]}.", text
    )
    return re.sub(r"(?<=.{40})(; |, which |, but |, while ).*", ".", text)


def swapped(text, pattern, choices, rng):
    if not (matches := list(re.finditer(pattern, text))):
        return None
    match = rng.choice(matches)
    others = sorted({choice for choice in choices(match[0]) if choice.replace(",", "") not in text.replace(",", "")})
    return f"{text[: match.start()]}{rng.choice(others)}{text[match.end() :]}" if others else None


def alterations(text, passage, names, rng):
    def near(pattern, otherwise):
        own = [found for found in re.findall(pattern, passage) if found not in SMALL]
        return lambda old: own if own and rng.random() < 0.5 else otherwise(old)

    def digit(old):
        return [str((int(old[0]) + step) % 9 + 1) + old[1:] for step in (1, 3, 5)] if old[0].isdigit() else ["eleven"]

    yield "number", swapped(text, NUMBER, near(NUMBER, digit), rng)
    yield "number", swapped(text, r"\b[mb]illion\b", lambda _: ["million", "billion"], rng)
    yield "date", swapped(text, YEAR, near(YEAR, lambda old: [str(int(old) + step) for step in (-3, 1, 10)]), rng)
    yield "date", swapped(text, rf"\b({'|'.join(MONTHS)})\b", lambda _: MONTHS, rng)
    yield "name", swapped(text, NAME, near(NAME, lambda _: rng.sample(names, 5)), rng)
    if re.search(r" not\b(?! only| limited)|n't\b", text):
        yield "negation", re.sub(r" not\b(?! only| limited)|n't\b", "", text, count=1)
    elif re.search(VERB + " ", text):
        yield "negation", re.sub(VERB + " ", r"\1 not ", text, count=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    models = SearchModels(folders.models(), "english")
    excerpts, reader = [], Child()
    for path in sorted(options.folder.iterdir()):
        content = content_of(reader, path, models.tokenizer_folder())
        source = Source(0, 0, "", content.language, content.opening, None, len(content.passages), path, Stamp(0, 0))
        for passage, _, _ in content.passages:
            excerpts += [Excerpt(Hit(source, passage, 0, 0, 0), i) for i in range(len(passage.sentences))]
    excerpts = [e for e in excerpts if 40 < len(e.text) < 350 and e.text.endswith(".") and "\t" not in e.text]
    names = sorted({name for excerpt in excerpts for name in re.findall(NAME, excerpt.text)})
    tried, marked = Counter(), Counter()
    for excerpt in rng.sample(excerpts, min(options.sentences, len(excerpts))):
        hit = excerpt.hit
        true = reworded(excerpt.text, rng)
        question = "What about " + " ".join(word for word in true.split() if rng.random() < 0.3) + "?"
        citer = Citer(question, "en", [Excerpt(hit, i) for i in range(len(hit.passage.sentences))], models)
        for kind, text in [("true", true), *alterations(true, hit.passage.text, names, rng)]:
            if text:
                checked = citer.cite(text, 0)
                tried[kind] += 1
                marked[kind] += not checked.supported
                if options.show and checked.supported != (kind == "true"):
                    print(f"{kind}: {text}\n    from: {excerpt.text}\n    {checked.doubt}{checked.calculation}")
    for counts in (tried, marked):
        counts["all altered"] = counts.total() - counts["true"]
    for kind in ("true", "number", "date", "name", "negation", "all altered"):
        print(f"{kind:<12} marked {marked[kind]:>4} of {tried[kind]:>4}  {marked[kind] / max(tried[kind], 1):.3f}")


if __name__ == "__main__":
    main()
