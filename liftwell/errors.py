"""The one exception that users are meant to read."""

from types import TracebackType


class InputError(Exception):
    """Something the user supplied is wrong. The message names the file, the place and the cause."""

    @property
    def __traceback__(self) -> TracebackType | None:
        """Hidden from dbt, which prints a Python model's traceback and would bury the message."""
        traceback = super().__traceback__
        catcher = traceback.tb_frame.f_globals.get("__name__", "") if traceback else ""
        return None if catcher.startswith("dbt.") else traceback

    @__traceback__.setter
    def __traceback__(self, traceback: TracebackType | None) -> None:
        self.with_traceback(traceback)
