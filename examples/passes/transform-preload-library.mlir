// pyopt --transform-preload-library --transform-interpreter
// With transform-library-paths=FILE, the sequence below could stand in FILE instead.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.annotate %root "schedule.has_run" : !transform.any_op
    transform.yield
  }
}
