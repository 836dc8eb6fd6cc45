"""Executes a notebook on GoNB, up to its first failing cell.

    execute.py NOTEBOOK RESULTS PLACES

Writes executed.ipynb and executed.html into the folder RESULTS, and reports on
standard output, one JSON object a line. PLACES is a JSON list of [path, name]:
each path is replaced by its name in the outputs.

Under GRAPHNB_PROFILE=smoke, a cell's metadata may shorten its work: "smoke" maps
pieces of its source to what runs in their place. The results keep the source as it was.
"""

import json
import os
import re
import signal
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbconvert import HTMLExporter


def report(**event):
    print(json.dumps(event), flush=True)


def read(path):
    try:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
    except Exception as error:
        sys.exit("not a notebook: " + str(error).partition("\n")[0])
    language = notebook.metadata.get("kernelspec", {}).get("language", "go")
    if language.lower() != "go":
        sys.exit(f"not a Go notebook: its language is {language}")
    notebook.metadata.kernelspec = {"display_name": "Go (gonb)", "language": "go", "name": "gonb"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def failure(outputs):
    """Says why a cell failed, or returns None.

    GoNB calls a cell successful whenever it compiled. If the program then ends
    badly, GoNB says how in a message of its own on standard error.
    """
    before = ""
    for output in outputs:
        if output.output_type == "error":
            return {"error": output.evalue}
        if output.output_type == "stream" and output.name == "stderr":
            if ending := re.fullmatch(r"(?:\^C\n)?(exit status \d+|signal: .+)\n", output.text):
                return {"ending": ending[1], "stderr": before}
            before += output.text
    return None


@contextmanager
def shortened(cell):
    source = cell.source
    if os.environ.get("GRAPHNB_PROFILE") == "smoke":
        for piece, replacement in cell.metadata.get("smoke", {}).items():
            cell.source = cell.source.replace(piece, replacement)
    try:
        yield
    finally:
        cell.source = source


def execute(notebook, attempts=3):
    client = NotebookClient(notebook, kernel_name="gonb", allow_errors=True, record_timing=False, timeout=None)

    def abort(*_):
        # The kernel leads a process group, which holds the running cell.
        if group := getattr(client.km and client.km.provisioner, "pgid", None):
            os.killpg(group, signal.SIGKILL)
        os._exit(1)

    signal.signal(signal.SIGTERM, abort)
    signal.signal(signal.SIGINT, abort)
    code = [(i, c) for i, c in enumerate(notebook.cells) if c.cell_type == "code" and c.source.strip()]
    with ExitStack() as stack:
        try:
            stack.enter_context(client.setup_kernel(stdout=sys.stderr))
        except RuntimeError:
            # Jupyter picks free ports before the kernel binds them, so another process can take one meanwhile.
            if attempts == 1:
                raise
            return execute(notebook, attempts - 1)
        notebook.metadata.language_info = client.wait_for_reply(client.kc.kernel_info())["content"]["language_info"]
        for number, (index, cell) in enumerate(code, 1):
            report(cell=number, cells=len(code))
            try:
                with shortened(cell):
                    client.execute_cell(cell, index, execution_count=number)
                cause = failure(cell.outputs)
            except DeadKernelError:
                cause = {"error": "the kernel died"}
            if cause:
                report(cell=number, failure=cause)
                return


def tidy(cell, places):
    """Removes what differs between runs: where streams were cut, and this machine's paths."""

    def rename(text):
        for path, name in places:
            text = re.sub(r"(?<![\w./-])" + re.escape(path) + r"(?![\w-]|\.\w)", lambda _: name, text)
        return text

    joined = []
    for output in cell.outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    for output in joined:
        if output.output_type == "stream":
            output.text = rename(output.text)
        for kind, value in output.get("data", {}).items():
            if kind.startswith("text/"):
                output.data[kind] = rename(value)
    cell.outputs = joined


def main(path, results, places):
    notebook = read(path)
    execute(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            tidy(cell, json.loads(places))
    nbformat.write(notebook, Path(results, "executed.ipynb"))
    page, _ = HTMLExporter().from_notebook_node(notebook, {"metadata": {"name": Path(path).stem}})
    Path(results, "executed.html").write_text(page)


main(*sys.argv[1:])
