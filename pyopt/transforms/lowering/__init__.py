"""From linalg and affine ops, and views of buffers, down to plain loops, loads and stores."""
