"""Opens trained networks for onnxruntime."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

_loading = Lock()


def session(weights: Path) -> Any:
    """The session for an ONNX file, which is loaded once however many threads ask."""
    with _loading:
        return _opened(weights)


@cache
def _opened(weights: Path) -> Any:
    import onnxruntime  # Slow to import, and not every command needs it.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The scheduler runs tiles in parallel.
    options.enable_mem_pattern = False  # It holds more memory, and is no faster.
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
