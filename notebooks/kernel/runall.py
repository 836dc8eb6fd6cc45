"""Runs GoNB so that Run All ends at a cell that fails or is stopped.

    runall.py CONNECTION_FILE GONB ARGUMENT...

Jupyter sends all cells at once, and expects the kernel to drop those that wait when one fails. GoNB
runs them all, and calls a cell successful whenever it compiled. So this program stands between the
two. It passes every message on, but hands GoNB one cell at a time and watches how each ends.
"""

import collections
import json
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import DELIM, Session

# GoNB's own message on standard error when a cell's program ends badly.
ENDING = re.compile(r"(?:\^C\n)?(exit status \d+|signal: .+)\n")

MISSING = re.compile(r"cannot find module providing package ([^\s:]+)")
OURS = "github.com/graphnb/graphnb"


def import_advice(error):
    """Replaces GoNB's advice on a wrong import, which is about go.work files. It returns None for any other error."""
    missing = MISSING.search(error)
    if not missing:
        return None
    package = missing[1]
    if package.startswith(OURS + "/"):
        return f"graphnb has no package {package}: check the spelling. `!*go list {OURS}/...` lists them."
    return f"There is no package {package} here: check the spelling. To download it, run `!*GOPROXY= go get {package}` in a cell."


class Message:
    """A message of Jupyter's protocol, as its frames: addresses, a delimiter, a signature, and four JSON objects."""

    def __init__(self, frames):
        self.frames = frames
        self.start = frames.index(DELIM) + 2
        self.header = json.loads(frames[self.start])
        self.kind = self.header["msg_type"]
        self.parent = (json.loads(frames[self.start + 1]) or {}).get("msg_id")

    def content(self):
        return json.loads(self.frames[self.start + 3])

    def change(self, session, **fields):
        self.frames[self.start + 3] = json.dumps(self.content() | fields).encode()
        self.frames[self.start - 1] = session.sign(self.frames[self.start : self.start + 4])


class Cell:
    """An execute_request on its way through GoNB."""

    def __init__(self, request):
        self.request = request
        self.dropped = False  # it waited behind a cell that failed
        self.stopped = False
        self.ending = None
        self.reply = None
        self.idle = False  # all its output has passed


class Relay:
    def __init__(self, outer, inner):
        self.session = Session(key=outer["key"].encode(), signature_scheme=outer["signature_scheme"])
        self.context = zmq.Context()
        self.jupyter, self.gonb = {}, {}
        for channel in "shell", "control", "stdin", "iopub":
            self.jupyter[channel] = self.socket(zmq.PUB if channel == "iopub" else zmq.ROUTER)
            self.jupyter[channel].bind(address(outer, channel))
            self.gonb[channel] = self.socket(zmq.SUB if channel == "iopub" else zmq.DEALER)
            self.gonb[channel].identity = b"relay"  # GoNB asks for input at the address that sent the cell
            self.gonb[channel].connect(address(inner, channel))
        self.gonb["iopub"].subscribe(b"")
        self.waiting = collections.deque()
        self.running = None
        self.last_interrupt = 0

    def socket(self, kind):
        socket = self.context.socket(kind)
        socket.hwm = 0  # never drop output
        socket.linger = 1000
        return socket

    def serve(self, gonb):
        poller = zmq.Poller()
        for socket in [*self.jupyter.values(), *self.gonb.values()]:
            poller.register(socket, zmq.POLLIN)
        while (ready := dict(poller.poll(100))) or gonb.poll() is None:
            for channel in self.jupyter:
                if self.jupyter[channel] in ready:
                    self.from_jupyter(channel, self.jupyter[channel].recv_multipart())
                if self.gonb[channel] in ready:
                    self.from_gonb(channel, self.gonb[channel].recv_multipart())
            self.finish_cell()
            self.start_cell()
            self.repeat_interrupt()
        self.context.destroy()

    def from_jupyter(self, channel, frames):
        if not self.is_signed(frames):
            return
        message = Message(frames)
        if message.kind == "execute_request":
            self.waiting.append(Cell(message))
            return
        if message.kind == "interrupt_request" and self.running:
            self.running.stopped = True
            self.last_interrupt = time.monotonic()
            self.drop_waiting()
        self.gonb[channel].send_multipart(frames)

    def is_signed(self, frames):
        """Checks Jupyter's key, which matters since a changed message is signed anew."""
        try:
            self.session.deserialize(self.session.feed_identities(frames)[1], content=False)
        except (ValueError, TypeError, IndexError, KeyError):
            return False
        return True

    def from_gonb(self, channel, frames):
        message, cell = Message(frames), self.running
        if cell and message.parent == cell.request.header["msg_id"]:
            if message.kind in ("error", "execute_reply") and (advice := import_advice(message.content().get("evalue", ""))):
                message.change(self.session, evalue=advice, traceback=[advice])
            if message.kind == "execute_reply":
                cell.reply = message
                return
            if message.kind == "status":
                cell.idle = message.content()["execution_state"] == "idle"
            if message.kind == "stream" and message.content()["name"] == "stderr":
                if ending := ENDING.fullmatch(message.content()["text"]):
                    cell.ending = ending[1]
        self.jupyter[channel].send_multipart(frames)

    def start_cell(self):
        if self.running or not self.waiting:
            return
        self.running = self.waiting.popleft()
        if self.running.dropped:  # GoNB still has to report that it is busy and then idle
            self.running.request.change(self.session, code="", silent=True, store_history=False)
        self.gonb["shell"].send_multipart(self.running.request.frames)

    def finish_cell(self):
        cell = self.running
        if not (cell and cell.reply and cell.idle):
            return
        if cell.dropped:
            cell.reply.change(self.session, status="aborted")
        elif cell.ending:
            cell.reply.change(self.session, status="error", ename="CellFailed", evalue=cell.ending, traceback=[])
        if cell.reply.content()["status"] == "error" and cell.request.content().get("stop_on_error", True):
            self.drop_waiting()
        self.jupyter["shell"].send_multipart(cell.reply.frames)
        self.running = None

    def drop_waiting(self):
        while self.jupyter["shell"].poll(100):  # the rest of a Run All may still be on its way
            self.from_jupyter("shell", self.jupyter["shell"].recv_multipart())
        for cell in self.waiting:
            cell.dropped = True

    def repeat_interrupt(self):
        """GoNB overlooks an interrupt while it compiles a cell, and signals the cell's program only once."""
        if self.running and self.running.stopped and time.monotonic() > self.last_interrupt + 0.5:
            self.last_interrupt = time.monotonic()
            self.session.send(self.gonb["control"], "interrupt_request", {}, ident=b"nobody")  # who gets the reply


def address(connection, channel):
    separator = ":" if connection["transport"] == "tcp" else "-"
    return f"{connection['transport']}://{connection['ip']}{separator}{connection[channel + '_port']}"


def main(connection_file, *command):
    outer = json.loads(Path(connection_file).read_text())
    with tempfile.TemporaryDirectory() as folder:
        # The heartbeat needs no relay.
        same = {name: outer[name] for name in ("ip", "transport", "signature_scheme", "hb_port")}
        inner_file, inner = write_connection_file(str(Path(folder, "gonb.json")), key=outer["key"].encode(), **same)
        relay = Relay(outer, inner)
        gonb = subprocess.Popen([*command, "--kernel", inner_file])
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, lambda number, _: gonb.send_signal(number))
        try:
            relay.serve(gonb)
        finally:
            gonb.kill()
    sys.exit(gonb.wait())


main(*sys.argv[1:])
