"""The parts' results as Markdown."""

import math
from collections import defaultdict
from statistics import fmean


def table(results):
    """A part that has not been run shows as nan."""
    asked = results.get("citelight", {}).get("first_token", [])
    answered = [number for number, seconds in enumerate(asked) if seconds is not None]
    ours, stock, peer = (_figures(results.get(part, {}), answered) for part in ("citelight", "stock", "peer"))
    window = _figures(results.get("window", {}))
    small, large = (_figures(results.get("scale", {}).get(size, {})) for size in ("small", "large"))

    def race(name, key, rivals_key):
        rivals = [f"{rival[rivals_key]:.1f} s | {rival[rivals_key] / ours[key]:.1f}" for rival in (stock, peer)]
        return f"| {name} | {ours[key]:.2f} s | {' | '.join(rivals)} |"

    def growth(name, *keys):
        low, high = (sum(size[key] for key in keys) for size in (small, large))
        return f"| {name} | {low:.2f} s | {high:.2f} s | {high / low:.2f} |"

    def stall(key):
        return f"{window[f'{key}_own'] * 1000:.0f} ms; {window[key] * 1000:.0f} ms with the whole machine's freezes"

    launch = window["launch_citelight"] / window["launch_empty"]
    return f"""
| | Citelight | Stock | Ratio | LlamaIndex {peer["version"]} | Ratio |
|---|---|---|---|---|---|
{race("Indexing", "indexing", "indexing")}
{race("Searchable by keyword", "keywords", "indexing")}
{race("First token", "first_token", "first_token")}
{race("First quote", "first_quote", "first_token")}

| | Result |
|---|---|
| Questions that the model read, and tokens for each | {len(answered)} of {len(asked)}; {ours["prompt_tokens"]:.0f} |
| Launch | {window["launch_citelight"]:.2f} s, {launch:.1f} times an empty window |
| Memory besides the chat model | {window["memory"]:.0f} MB; resident sizes add to {window["memory_resident"]:.0f} |
| Syncing, unchanged | {ours["sync"]:.2f} s, {ours["sync"] / ours["indexing"]:.1%} of indexing |
| Passages embedded after an edit | {ours["embedded_edit"]} of {ours["embedded_new"]} |
| After a rename and a copy | {ours["embedded_rename_and_copy"]} |
| Longest stall, indexing and answering | {stall("stall")} |
| Longest stall, 20,000 files | {stall("list_stall")} |
| A citation in 2,000 pages, and in 2 | {window["pdf_long"]:.2f} s and {window["pdf_short"]:.2f} s |

| Generated library | {small["pages"]:,} pages | {large["pages"]:,} pages | Ratio |
|---|---|---|---|
{growth("Search", "search")}
{growth("Indexing, with the encoder's time projected", "indexing", "encoding")}
{growth("Indexing, without the encoder", "indexing")}
| Memory | {small["memory"]:.0f} MB | {large["memory"]:.0f} MB | |
"""


def _figures(result, questions=()):
    def mean(values):
        return fmean([values[number] for number in questions] or values)

    return defaultdict(lambda: math.nan, {key: mean(v) if isinstance(v, list) else v for key, v in result.items()})
