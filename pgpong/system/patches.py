"""Noticing code that workers would not run.

A worker imports the package afresh from its files. So it knows nothing of a function that has been
replaced in a notebook, and this process knows nothing of a file that has been edited since.
"""

import re
import sys
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pgpong.system.errors import LESSON, PgpongError

WATCHED = LESSON + r"|pgpong\.(atari|evaluation)\.\w+"


def refuse_any() -> None:
    """Run each file again, off to one side, and compare what it makes with what is in use."""
    for name, module in list(sys.modules.items()):
        if re.fullmatch(WATCHED, name) and isinstance(module, ModuleType):
            file = str(module.__file__)
            fresh: dict[str, Any] = {"__name__": name, "__file__": file}
            exec(compile(Path(file).read_bytes(), file, "exec"), fresh)
            for key, value in fresh.items():
                now = vars(module).get(key)
                if not key.startswith("__") and now is not value and _gist(now) != _gist(value):
                    raise PgpongError(
                        f"{name}.{key} is not what its file says, and workers would run the file. "
                        "Pass workers=0, or make the change there and restart Python."
                    )


def _gist(value: Any, members: bool = True) -> Any:
    """Something that is equal for two values if they were made by the same source."""
    match value:
        case CodeType():
            return value.co_code, value.co_names, _gist(value.co_consts, False)
        case FunctionType():
            return _gist(value.__code__), _gist(value.__defaults__, False)
        case type() if members:
            return {
                k: _gist(v, False)
                for k, v in vars(value).items()
                if k[:2] != "__" or k == "__init__"
            }
        case type() | ModuleType():
            return value.__name__
        case dict():
            return {key: _gist(part, False) for key, part in value.items()}
        case list() | tuple():
            return [_gist(part, False) for part in value]
        case int() | float() | str() | bytes() | slice() | None:
            return value
    for inner in ("__wrapped__", "__func__", "fget", "func"):  # Caches, methods and properties.
        if callable(function := getattr(value, inner, None)):
            return _gist(function, False)
    plain = hasattr(value, "__dataclass_fields__") or hasattr(value, "dtype")
    return repr(value) if plain else type(value).__name__
