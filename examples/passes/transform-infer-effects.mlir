// pyopt --transform-infer-effects
module attributes {transform.with_named_sequence} {
  transform.named_sequence @generalize(%op: !transform.any_op) {
    %generic = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
