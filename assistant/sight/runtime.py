"""Opening an ONNX model so that it neither prints, reports home, nor spins while idle."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any


def open_model(path: Path, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # no two inputs have the same size
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


THREADS = min(4, os.cpu_count() or 1)
