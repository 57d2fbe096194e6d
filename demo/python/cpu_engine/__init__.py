"""A small language model engine in numpy, which stands where TensorRT-LLM's would on a GPU."""
