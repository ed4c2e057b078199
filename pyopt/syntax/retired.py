"""Ops that earlier releases of LLVM had, and what took their place. The closest name is often another op."""

_SUCCESSORS = {
    "arith.addui_carry": "arith.addui_extended",
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "bufferization.to_memref": "bufferization.to_buffer",
    "linalg.indexed_generic": "linalg.generic",
    "linalg.init_tensor": "tensor.empty",
    "linalg.pad_tensor": "tensor.pad",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "linalg.tensor_expand_shape": "tensor.expand_shape",
    "math.abs": "math.absf",
    "memref.buffer_cast": "bufferization.to_buffer",
    "memref.clone": "bufferization.clone",
    "memref.tensor_load": "bufferization.to_tensor",
    "memref.tensor_store": "bufferization.materialize_in_destination",
    "scf.foreach_thread": "scf.forall",
    "scf.foreach_thread.parallel_insert_slice": "tensor.parallel_insert_slice",
    "scf.foreach_thread.perform_concurrently": "scf.forall.in_parallel",
    "vector.extractelement": "vector.extract",
    "vector.insertelement": "vector.insert",
    "vector.splat": "vector.broadcast",
}


def renaming(name: str) -> str:
    """The end of an error message that names the op's successor; empty if it has none."""
    return f"; it was replaced by '{_SUCCESSORS[name]}'" if name in _SUCCESSORS else ""
