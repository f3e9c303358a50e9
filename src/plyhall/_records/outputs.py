"""Where converted games go: a file, packed or not, or a file for each input in a folder or an archive."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any

from plyhall._errors import PlyhallError
from plyhall._records.files import Inputs, whole_file

Write = Callable[[str, bytes], object]
"""Takes the name of the file that a game came from, and the game."""

_PACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|tar\.(?:gz|bz2|xz))$", re.IGNORECASE)
_PACKED = re.compile(r"(?:\.(?:zip|tar|tgz|gz|bz2|xz))+$", re.IGNORECASE)


@contextmanager
def output_to(name: str, paths: Sequence[Path], extension: str, force: bool) -> Iterator[Write]:
    """Nothing appears unless the block ends well."""
    output, inputs = Path(name), Inputs(paths)
    is_new_folder = not output.exists() and not output.suffix and any(path.is_dir() for path in paths)
    if output.is_dir() or is_new_folder or name.endswith(("/", os.sep)):
        with _drafts(output if output.is_dir() else output.parent, paths, extension) as (folder, write):
            yield write
            _move(folder, output, inputs, force)
        return
    if output.suffix.lower() in (".7z", ".rar", ".zst"):
        raise PlyhallError("cannot write {output}: the archives are zip and tar", output=output)
    inputs.refuse_to_replace(output, force)
    with whole_file(output) as file, ExitStack() as stack:
        if not _ARCHIVE.search(output.name):
            pack = _PACKERS.get(output.suffix.lower())
            stream = stack.enter_context(pack(file, "wb")) if pack else file
            yield lambda _, data: stream.write(data)
            return
        folder, write = stack.enter_context(_drafts(output.parent, paths, extension))
        yield write
        if output.suffix.lower() == ".zip":
            add: Any = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED)).write
        else:
            mode: Any = "w|" + {".tar": "", ".tgz": "gz"}.get(output.suffix.lower(), output.suffix[1:].lower())
            add = stack.enter_context(tarfile.open(fileobj=file, mode=mode)).add
        for draft in _files(folder):
            add(folder / draft, draft.as_posix())


def _files(folder: Path) -> list[Path]:
    return sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())


def _move(folder: Path, output: Path, inputs: Inputs, force: bool) -> None:
    drafts = _files(folder)
    for draft in drafts:
        inputs.refuse_to_replace(output / draft, force)
        if (output / draft).is_dir():
            raise PlyhallError("cannot write {path}: it is a folder", path=output / draft)
        if blocked := next((output / each for each in draft.parents if (output / each).is_file()), None):
            raise PlyhallError("cannot write into {path}: it is a file", path=blocked)
    for draft in drafts:
        (output / draft).parent.mkdir(parents=True, exist_ok=True)
        (folder / draft).replace(output / draft)


@contextmanager
def _drafts(near: Path, paths: Sequence[Path], extension: str) -> Iterator[tuple[Path, Write]]:
    """A hidden folder, so that it is not read where it lies among the inputs."""
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".plyhall-", dir=near)
    except OSError as error:
        raise PlyhallError("cannot write in {path}: {reason}", path=near, reason=error.strerror) from None
    with scratch as folder, ExitStack() as current:
        taken: set[str] = set()
        last: tuple[str, Any] = ("", None)

        def write(source: str, data: bytes) -> None:
            nonlocal last
            if source != last[0]:
                current.close()
                stem = name = _stem(source, paths)
                number = 1
                while name.casefold() in taken:  # as a.ggf and a.pgn would be
                    name = f"{stem}-{(number := number + 1)}"
                taken.add(name.casefold())
                (draft := Path(folder, f"{name}.{extension}")).parent.mkdir(parents=True, exist_ok=True)
                last = source, current.enter_context(draft.open("wb"))
            last[1].write(data)
            last[1].flush()

        yield Path(folder), write


def _stem(source: str, paths: Sequence[Path]) -> str:
    """A file's place under the folder or archive that was named. A member's own name cannot lead out of it."""
    file = PurePath(source)
    root = next((path for path in paths if path != file and file.is_relative_to(path)), file.parent)
    names = (re.sub(r'[\\:*?"<>|\x00-\x1f]', "_", _PACKED.sub("", part))[:100] for part in file.relative_to(root).parts)
    *folders, last = [name for name in names if name.strip(". -")] or ["games"]
    return "/".join([*(name.replace(".", "_") for name in folders), PurePath(last).stem])
