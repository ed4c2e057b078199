// An op that only IREE's later stages print is said to be lacking, and is not taken for a slip.
// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{custom op 'flow.executable' is unknown: pyopt has only a part of 'flow', and lacks this op; pyopt can keep an op}}
flow.executable private @kernel {}

// -----

// expected-error @+1 {{pyopt has only a part of 'iree_linalg_ext', and lacks this op; pyopt can keep an op}}
iree_linalg_ext.im2col

// -----

// expected-error @+1 {{pyopt has only a part of 'iree_linalg_ext', and lacks this op; pyopt can keep an op}}
iree_linalg_ext.map_store

// -----

// expected-error @+1 {{and lacks this op; did you mean 'iree_linalg_ext.scatter'?}}
iree_linalg_ext.scater
