"""The one exception that users are meant to read."""


class InputError(Exception):
    """Something the user supplied is wrong. The message names the file, the place and the cause."""

    # dbt prints a Python model's error with its traceback, which would only bury the message.
    __traceback__ = property(lambda _error: None, lambda _error, _traceback: None)
