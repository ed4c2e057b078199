"""One-shot bufferization: decide which tensors can share a buffer, copy the others, and rewrite each op on buffers."""
