"""The lower bound for notebooks: one fork of a warm process each, without a sandbox or grading.

`bare_fork.py NOTEBOOK...` prints the seconds that they took, without the start-up.
"""

import gc
import io
import json
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path


def run_notebook(notebook: str) -> None:
    cells = json.loads(Path(notebook).read_text())["cells"]
    with redirect_stdout(io.StringIO()):
        exec("\n".join(cell["source"] for cell in cells), {})


if __name__ == "__main__":
    run_notebook(sys.argv[1])
    sys.modules["matplotlib.pyplot"].close("all")
    gc.freeze()
    start_time = time.perf_counter()
    for notebook in sys.argv[1:]:
        if not os.fork():
            run_notebook(notebook)
            os._exit(0)
        if os.wait()[1]:
            sys.exit(2)
    print(time.perf_counter() - start_time)
