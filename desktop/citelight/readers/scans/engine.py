"""RapidOCR's three models, from its own wheel. Each runs on one thread, so that lines can be read side by side."""

import functools
import socket
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]
Quad = NDArray[np.float32]
"""A quad is four corners, clockwise from the top left of the text."""

_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}


class Reading(NamedTuple):
    text: str
    centres: list[float]
    """These are the centres of the characters that are not spaces, as fractions of the line."""
    confidence: float


@functools.cache
def _engine(step: str) -> Any:
    socket.has_ipv6 = False  # or urllib3, which it imports, opens a socket to find out
    import rapidocr

    # With its files named, it has nothing to download.
    folder = Path(rapidocr.__file__).parent / "models"
    return rapidocr.RapidOCR(
        params={f"{name}.model_path": str(folder / file) for name, file in _MODELS.items()}
        | {f"Global.use_{name.lower()}": name == step for name in _MODELS}
        | {
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "Det.limit_type": "max",
            "Det.limit_side_len": 10_000,
            "Det.max_candidates": 3000,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": step == "Rec",
        }
    )


def lines_in(page: Pixels) -> list[Quad]:
    boxes = _engine("Det")(page).boxes
    return [] if boxes is None else list(boxes.astype(np.float32))


def upside_down(line: Pixels) -> float:
    """Return how surely a line is upside down, from -1 (surely not) to 1."""
    ((angle, confidence),) = _engine("Cls")(line).cls_res
    return float(2 * confidence - 1) * (1 if angle == "180" else -1)


def line_reader() -> Any:
    """Load and return the model that reads lines, before threads share it."""
    return _engine("Rec")


def read_line(reader: Any, line: Pixels) -> Reading:
    found = reader(line)
    if not (found.txts and found.txts[0].strip()):
        return Reading("", [], 0)
    words = found.word_results[0]
    centres = [(column + 0.5) / words.line_txt_len for word in words.word_cols for column in word]
    return Reading(" ".join(found.txts[0].split()), centres, found.scores[0])
