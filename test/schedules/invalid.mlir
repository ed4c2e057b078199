// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-note @below {{symbol table operation}}
module {
  // expected-error @below {{expects the parent symbol table to have the 'transform.with_named_sequence' attribute}}
  transform.named_sequence @lost() {
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 is consumed in the body but is not marked as such}}
  transform.named_sequence @liar(%op: !transform.any_op {transform.readonly}) {
    %new = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{must provide consumed/readonly status}}
  transform.named_sequence @silent(%op: !transform.any_op) {
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.include @silent failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @below {{recursion not allowed in named sequences}}
  transform.named_sequence @again(%op: !transform.any_op {transform.readonly}) {
    transform.include @again failures(propagate) (%op) : (!transform.any_op) -> ()
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{does not reference a named transform sequence}}
    transform.include @nothing failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

// expected-error @below {{block argument #0 has more than one potential consumer}}
transform.sequence failures(propagate) {
^bb0(%op: !transform.any_op):
  // expected-note @below {{used here as operand #0}}
  %a = transform.structured.generalize %op : (!transform.any_op) -> !transform.any_op
  // expected-note @below {{used here as operand #0}}
  %b = transform.structured.specialize %op : (!transform.any_op) -> !transform.any_op
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expects the same number of results as the yield terminator has operands}}
    %none = transform.foreach %root : !transform.any_op -> !transform.any_op {
    ^bb0(%op: !transform.any_op):
    }
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expected children ops to implement PatternDescriptorOpInterface}}
    transform.apply_patterns to %root {
      // expected-note @below {{op without interface}}
      transform.verify %root : !transform.any_op
    } : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expects iterator_interchange to be a permutation, found 1, 1}}
    %new = transform.structured.interchange %root iterator_interchange = [1, 1] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expects parent op to be 'transform.match.structured'}}
    %rank = transform.match.structured.rank %root : (!transform.any_op) -> !transform.param<i64>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{pyopt lacks vectorisation, and so the op 'transform.structured.vectorize'}}
    transform.structured.vectorize %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{pyopt lacks promotion}}
    "transform.structured.promote"(%root) : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
