// node compile.mjs FOLDER: write a .pyc beside each .py, with the Python that will run them.

import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/lib/site", process.argv[2]);
const compiled = pyodide.runPython(`
import compileall, py_compile

compileall.compile_dir(
    "/lib/site",
    legacy=True,
    optimize=2,  # no docstrings
    quiet=1,
    invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
)`);
process.exitCode = compiled ? 0 : 1;
