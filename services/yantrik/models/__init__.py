"""Exporting, finding and running the ONNX models."""
