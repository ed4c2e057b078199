"""The bufferization rules of pyopt's own ops. A dialect's module is loaded when one of its ops is first met."""

RULES = {
    dialect: f"{__name__}.{dialect}"
    for dialect in ("arith", "bufferization", "cf", "func", "linalg", "ml_program", "scf", "tensor", "vector")
}
