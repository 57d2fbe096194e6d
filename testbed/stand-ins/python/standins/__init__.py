"""Scripted Triton models with the tensors and habits of the GPU backends."""
