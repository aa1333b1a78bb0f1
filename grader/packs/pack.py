"""A pack: a package with `exercises`, and the `reference` that they compute from."""

import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ..cues import Cue
from ..model.errors import SpecError, UsageError
from .editions import Edition


class Pack:
    def __init__(self, package: str) -> None:
        self.package = package

    def _get_optional(self, module: str, name: str) -> Any:
        module = f"{self.package}.{module}"
        return getattr(import_module(module), name, None) if find_spec(module) else None

    @cached_property
    def directories(self) -> list[Path]:
        parts = (import_module(f"{self.package}.{part}") for part in ("exercises", "reference"))
        return [Path(next(iter(part.__path__))) for part in parts]

    @cached_property
    def specs(self) -> dict[str, Path]:
        """Each exercise's file, by its id: ex_4_6.py holds 4.6."""
        files = self.directories[0].glob("ex_*.py")
        return {file.stem.removeprefix("ex_").replace("_", ".", 1): file for file in files}

    @cached_property
    def editions(self) -> list[Edition]:
        return self._get_optional("exercises.editions", "EDITIONS") or []

    @cached_property
    def cues(self) -> dict[str, Cue]:
        """By id, for finding answers in write-ups."""
        return self._get_optional("exercises.cues", "CUES") or {}

    @cached_property
    def data_files(self) -> list[Path]:
        """The CSV files that students' code is given."""
        list_files = self._get_optional("reference.locations", "files")
        return list(list_files() if list_files else self.directories[1].glob("data/*.csv"))

    def import_spec(self, id: str) -> ModuleType:
        with self.report_spec_errors(id):
            return import_module(f"{self.package}.exercises.{self.specs[id].stem}")

    @contextmanager
    def report_spec_errors(self, id: str) -> Iterator[None]:
        """Convert any exception from the spec `id` to a `SpecError` that gives its location."""
        try:
            yield
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            pack_frames = [
                f for f in frames if set(self.directories) & set(Path(f.filename).parents)
            ]
            if isinstance(error, SpecError) or not pack_frames:
                raise SpecError(f"{self.specs[id]}: {error}") from error
            location = f"{pack_frames[-1].filename}, line {pack_frames[-1].lineno}"
            raise SpecError(f"{location}: {type(error).__name__}: {error}") from error


BUILT_IN = Pack("grader")


def list_environment_directories(packs: Iterable[Pack]) -> tuple[str, ...]:
    """Return each pack's `exercises/environment`. The built-in pack's is always the first."""
    directories = (pack.directories[0] / "environment" for pack in (BUILT_IN, *packs))
    return tuple(dict.fromkeys(str(path.resolve()) for path in directories if path.is_dir()))


def load_pack(directory: Path) -> Pack:
    """This runs the code in `directory`, so the user must have named that directory."""
    parts = [directory / "exercises", directory / "reference"]
    if not (any(parts[0].glob("ex_*.py")) and parts[1].is_dir()):
        raise UsageError(f"{directory} is not a pack: it needs exercises/ex_*.py and reference/.")
    name = f"grader_pack_{hash_directories(parts, bytes(directory.resolve()))}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(directory.resolve())]
        sys.modules[name] = module_from_spec(spec)
    # Bytecode timestamps have a resolution of one second, so a quick edit could be missed.
    pack, previous_setting, sys.dont_write_bytecode = Pack(name), sys.dont_write_bytecode, True
    try:
        for id in pack.specs:
            pack.import_spec(id)
    finally:
        sys.dont_write_bytecode = previous_setting
    return pack


def list_source_files(directory: Path) -> list[Path]:
    files = (file for file in directory.rglob("[!.]*") if file.parent.name != "__pycache__")
    return sorted(filter(Path.is_file, files))


def hash_directories(directories: Iterable[Path], salt: bytes = b"") -> str:
    """Return a hash that changes whenever a file in `directories` does."""
    digest = sha256(salt)
    for directory in directories:
        for file in list_source_files(directory):
            digest.update(bytes(file.relative_to(directory)) + sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]
