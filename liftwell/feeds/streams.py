"""Reading compressed files and archives as streams, so that no entry is ever written to a path of its own."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from liftwell.errors import InputError

MAX_LINE_BYTES = 2_000_000
MAX_EXPANSION = 250  # real feeds grow 4 to 30 times when unpacked
FREE_BYTES = 100_000_000  # any file may unpack to this much
MAX_MEMBERS = 1_000
_CODECS = {".gz": "gzip", ".tgz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
_DAMAGE = (OSError, EOFError, zlib.error, tarfile.TarError, zipfile.BadZipFile)


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{path}: it unpacks to more than {MAX_EXPANSION} times its size, which is the limit. "
            "If it is real data, unpack it yourself."
        )


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", ".tar.gz", ".tgz", ".tar"))


def format_suffix(path: Path) -> str:
    """Return the suffix that tells a file's format: `.csv` for `visits.csv.gz`."""
    is_packed = path.suffix.lower() in (*_CODECS, ".zip")
    return (Path(path.stem) if is_packed else path).suffix.lower()


class _Guarded(io.RawIOBase):
    """A stream that names its file when it is damaged, and stops when it grows past the limit."""

    def __init__(self, stream: IO[bytes], path: Path, packed: Callable[[], int]) -> None:
        """`packed` gives how many of the file's bytes stand behind what has been read."""
        self._stream, self._path = stream, path
        self._packed, self._unpacked = packed, 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return self.readall()
        try:
            data = self._stream.read(size)
        except _DAMAGE as error:
            raise _damaged(self._path, error) from None
        self._unpacked += len(data)
        check_expansion(self._path, self._packed(), self._unpacked)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """Open one file, which may be compressed or the only file of a zip archive."""
    if path.suffix.lower() == ".zip":
        for position, (_, stream) in enumerate(archive_members(path)):
            if position:
                raise InputError(f"{path}: it holds several files. Unpack it, and name the one to read.")
            yield stream
        return
    with path.open("rb") as file:
        codec = _CODECS.get(path.suffix.lower())
        yield _Guarded(pa.CompressedInputStream(file, codec) if codec else file, path, file.tell)


def archive_members(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield the name, without its folder, and the stream of each file in an archive."""
    members = _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
    size, found = path.stat().st_size, False
    try:
        for count, (name, stream) in enumerate(members, 1):
            inner = PurePosixPath(name.replace("\\", "/"))
            if inner.is_absolute() or ".." in inner.parts:
                raise InputError(f"{path}: the entry {name!r} points outside the archive")
            if count > MAX_MEMBERS:
                raise InputError(f"{path}: an archive may hold at most {MAX_MEMBERS:,} entries")
            if stream and not inner.name.startswith("."):
                found = True
                yield inner.name, _Guarded(stream, path, lambda: size)
    except (*_DAMAGE, NotImplementedError, RuntimeError) as error:  # zipfile: unknown method, password
        raise _damaged(path, error) from None
    if not found:
        raise InputError(f"{path}: the archive holds no files")


def _zip_members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    with zipfile.ZipFile(path) as archive:
        check_expansion(path, path.stat().st_size, sum(entry.file_size for entry in archive.infolist()))
        for entry in archive.infolist():
            with archive.open(entry) as stream:
                yield entry.filename, None if entry.is_dir() else stream


def _tar_members(path: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
    with open_bytes(path) as packed, tarfile.open(fileobj=packed, mode="r|", bufsize=1 << 16) as archive:
        for entry in archive:
            yield entry.name, archive.extractfile(entry) if entry.isreg() else None
        # The checksum of the compression comes last.
        while packed.read(1 << 20):
            pass


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path}: the file is damaged or cut short ({error}). Fetch it again.")


def undecodable(place: object, encoding: str, error: UnicodeError) -> InputError:
    near = ""
    if isinstance(error, UnicodeDecodeError):
        near = f" near {error.object[max(0, error.start - 20) : error.end + 20]!r}"
    return InputError(
        f"{place}: this is not {encoding} text{near}. Set `encoding` (--encoding) to what the file "
        "was saved in, such as cp1252 or utf-16."
    )
