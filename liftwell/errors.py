"""The one exception that users are meant to read."""


class InputError(Exception):
    """Something the user supplied is wrong. The message names the file, the place and the cause."""
