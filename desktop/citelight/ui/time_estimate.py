"""Estimate how long something will still take, from how it has gone so far."""

import time

from citelight.system.translation import tr, trn

_ESTIMATE_AFTER_SECONDS = 3


class TimeEstimate:
    def __init__(self, done: float) -> None:
        self._done, self._began = done, time.monotonic()

    def with_time_left(self, text: str, done: float, total: float) -> str:
        elapsed = time.monotonic() - self._began
        if elapsed < _ESTIMATE_AFTER_SECONDS or done <= self._done:
            return text
        left = _in_words((total - done) * elapsed / (done - self._done))
        return tr("{text}, {left} left", text=text, left=left)


def _in_words(seconds: float) -> str:
    if seconds < 50:
        return tr("less than a minute")
    if seconds < 5400:
        return trn("about a minute", "about {n} minutes", round(seconds / 60))
    return trn("about an hour", "about {n} hours", round(seconds / 3600))
