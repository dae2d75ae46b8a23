"""The Jinja2 templates: ours, or the user's in their place."""

import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from packet_generator.errors import GeneratorError
from packet_generator.text import read_text

BUILT_IN = Path(__file__).with_name("templates")
HANDLER_SUFFIXES = {"cpp": ".h", "ts": ".ts", "cs": ".cs"}
BUILT_IN_NAMES = sorted(path.name for path in BUILT_IN.glob("*.j2"))


class Renderer:
    """Reads templates from the first folder that has them, however they were saved, and names a fault's line."""

    def __init__(self, folders: Sequence[Path], environment: jinja2.Environment) -> None:
        self._folders = folders
        self._loaded: set[str] = set()
        self._environment = environment.overlay(loader=jinja2.FunctionLoader(self._load))

    def render(self, name: str, values: Mapping[str, object]) -> str:
        try:
            return self._environment.get_template(name).render(values)
        except GeneratorError:
            raise
        except jinja2.TemplateNotFound as error:
            raise GeneratorError(f"there is no template {error.name} in {self._folders[0]}") from error
        except Exception as error:
            # A template can raise anything. Jinja2 adds its file and line to the traceback.
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self._loaded]
            where = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else name
            cause = error.message if isinstance(error, jinja2.TemplateError) else error
            raise GeneratorError(f"{where}: {cause}") from error

    def _load(self, name: str) -> tuple[str, str, None] | None:
        for path in (folder / name for folder in self._folders):
            if path.is_file():
                self._loaded.add(str(path))
                return read_text(path).text, str(path), None
        return None


class Templates:
    """The built-in templates, and a folder of replacements for them."""

    def __init__(self, overrides: Path | None, values: Mapping[str, object]) -> None:
        if overrides and not any((overrides / name).is_file() for name in BUILT_IN_NAMES):
            raise GeneratorError(
                f"{overrides}: --templates needs a folder with one of {', '.join(BUILT_IN_NAMES)}; "
                "for a template written for parser.total_pkt, give the file itself"
            )
        environment = jinja2.Environment(
            undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
        )
        self._renderer = Renderer([overrides, BUILT_IN] if overrides else [BUILT_IN], environment)
        self._values = values

    def render(self, name: str, **values: object) -> str:
        return self._renderer.render(name, {**self._values, **values})
