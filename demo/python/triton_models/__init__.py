"""Models for Triton's Python backend. Each module with a TritonPythonModel is one of them."""
