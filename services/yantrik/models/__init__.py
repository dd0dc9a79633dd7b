"""Exporting, finding and running the ONNX models."""

import os

# Before either library loads. ONNX Runtime would make a device id, and send events to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
