"""What can go wrong, each with a sentence that can be shown to a user."""


class ClassifierError(Exception):
    """The base of every error that this library raises on purpose."""


class InvalidSettings(ClassifierError):
    """A setting is unknown, of the wrong type or out of range."""


class TooFewExamples(ClassifierError):
    """There is nothing to learn from."""


class DamagedModel(ClassifierError):
    """The bytes are not a whole model in a format that this version reads."""
