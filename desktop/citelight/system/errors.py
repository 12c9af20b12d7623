"""Failures that are told to the user in their own words."""


class CitelightError(Exception):
    """Something went wrong, and the message says what, and what to do."""


class UnreadableError(CitelightError):
    """A file of a supported kind could not be read."""


class SkippedError(UnreadableError):
    """A file holds nothing that Citelight reads: it is empty, too large, or of another kind."""


class LockedError(UnreadableError):
    """A file needs a password, and none was given or it was wrong."""


class InaccessibleError(UnreadableError):
    """A file could not be opened, which is no fault of its content."""


class QuestionError(CitelightError):
    """This question cannot be asked, though others can."""


class ModelError(CitelightError):
    """A model is missing, damaged or could not be downloaded."""


class OfflineError(ModelError):
    """The download site does not answer, or has stopped answering."""


class LoadError(ModelError):
    """A chat model's weights could not be put in memory."""


class DamagedError(CitelightError):
    """The library's database is damaged."""


class BusyError(CitelightError):
    """Another process has the library open."""
