"""A student's own Python files, which run one statement at a time as their cells do."""

import ast
import codeop
import contextlib
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from mlgrader.runner.shell import Shell, outputs
from mlgrader.runner.statements import readable


class OwnFiles:
    """The Python files of the working folder, sent or written by a cell, and their importer."""

    def __init__(self) -> None:
        self.folder = Path.cwd().resolve()

    def write(self, modules: dict[str, str]) -> None:
        for name, code in modules.items():
            with contextlib.suppress(OSError):  # a data file may have the name of its folder
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).write_text(code, encoding="utf-8")

    def __contains__(self, file: str) -> bool:
        return file.endswith(".py") and Path(file).resolve().is_relative_to(self.folder)

    def names(self) -> set[str]:
        """The names by which they, and the folders that hold them, can be imported."""
        paths = (path.relative_to(self.folder) for path in self.folder.rglob("*.py"))
        return {part for path in paths for part in path.with_suffix("").parts}

    def forgive(self, shell: Shell) -> None:
        """From now on a statement that fails in one of them costs only itself."""
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        run_whole = shell.safe_execfile

        def run(file: Any, scope: dict[str, Any], *args: Any, **kwargs: Any) -> None:
            if str(file) in self:
                _run_file(str(file), scope)
            else:
                run_whole(file, scope, *args, **kwargs)

        vars(shell)["safe_execfile"] = run  # which is what %run calls

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and spec.origin in self:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        _run_file(self.path, vars(module))


def _run_file(file: str, scope: dict[str, Any]) -> None:
    compiler: Any = codeop.Compile()  # it remembers a __future__ import for the later statements
    for statement in readable(Path(file).read_text(encoding="utf-8"), file):
        try:
            exec(compiler(ast.Module([statement], []), file, "exec"), scope)
        except Exception as error:
            outputs.report(error)
