"""The Jinja2 templates: ours, or the user's in their place."""

import traceback
from collections.abc import Mapping
from pathlib import Path

import jinja2

from packet_generator.errors import GeneratorError
from packet_generator.text import read_text

BUILT_IN = Path(__file__).with_name("templates")
HANDLER_SUFFIXES = {"cpp": ".h", "ts": ".ts"}


class Templates:
    def __init__(self, overrides: Path | None, values: Mapping[str, object]) -> None:
        self._folders = [overrides, BUILT_IN] if overrides else [BUILT_IN]
        self._loaded: set[str] = set()
        self._values = values
        self._environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        names = {path.name for path in BUILT_IN.glob("*.j2")} | {
            f"handler{end}.j2" for end in HANDLER_SUFFIXES.values()
        }
        if overrides and not any((overrides / name).is_file() for name in names):
            raise GeneratorError(f"{overrides}: --templates needs a folder with one of {', '.join(sorted(names))}")

    def render(self, name: str, **values: object) -> str:
        try:
            return self._environment.get_template(name).render({**self._values, **values})
        except GeneratorError:
            raise
        except jinja2.TemplateNotFound as error:
            raise GeneratorError(f"there is no template {error.name}; supply it with --templates DIR") from error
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
