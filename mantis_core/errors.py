"""What bad input raises."""


class MantisError(Exception):
    """Base of every error that bad input raises. The message names the cause."""


class InputError(MantisError):
    """The input is not what the reader takes: a binary file, a damaged snapshot."""


class LimitError(MantisError):
    """The input is past a stated limit."""


class OptionError(MantisError, ValueError):
    """An option has a value that means nothing."""
