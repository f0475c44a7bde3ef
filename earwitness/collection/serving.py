"""What a worker process runs. It does the tasks on its standard input, until that is closed."""

import _thread
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

from earwitness.collection.messages import as_line, from_line


def serve() -> None:
    """Answer each task with its outcome. The process that started this one is the only sender."""
    # Whoever started us hears Ctrl-C too, and decides. Stopping removes half-written files.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The pipes are ours alone: a knowledge source may print, and a library may look at its input.
    asking, answering = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.set_threshold(50_000)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    busy = threading.Event()
    with suppress(KeyboardInterrupt, BrokenPipeError):
        threading.Thread(target=_listen, args=[asking, tasks, busy], daemon=True).start()
        while True:
            outcome = from_line(tasks.get())()
            busy.clear()
            answering.write(as_line(outcome))
            answering.flush()
            gc.collect()  # A board holds cycles, and with them its spectra.
    _leave()


def _listen(asking: BinaryIO, tasks: "SimpleQueue[bytes]", busy: threading.Event) -> None:
    """The input also closes when the sender is killed, so no worker is ever left behind."""
    while (line := asking.readline()).endswith(b"\n"):
        busy.set()
        tasks.put(line)
    if not busy.is_set():
        _leave()
    _thread.interrupt_main(signal.SIGTERM)


def _leave() -> NoReturn:
    sys.stdout.flush()
    os._exit(0)  # Nothing is left to tidy, and the command is waiting.


if __name__ == "__main__":
    serve()
