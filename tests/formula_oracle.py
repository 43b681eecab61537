"""Formulas as Python itself works them out, and random ones to try."""

import ast
import warnings


class _AsSpecified(ast.NodeTransformer):
    """`and` and `or` give 1 or 0, and dividing by zero gives 0."""

    def visit_BoolOp(self, node):
        return ast.Call(ast.Name("bool", ast.Load()), [self.generic_visit(node)], [])

    def visit_BinOp(self, node):
        self.generic_visit(node)
        name = {ast.FloorDiv: "_divide", ast.Mod: "_remainder"}.get(type(node.op))
        return ast.Call(ast.Name(name, ast.Load()), [node.left, node.right], []) if name else node


_HELPERS = {
    "_divide": lambda a, b: a // b if b else 0,
    "_remainder": lambda a, b: a % b if b else 0,
}


def compiled(text):
    with warnings.catch_warnings(action="ignore"):
        tree = _AsSpecified().visit(ast.parse(text, mode="eval"))
    code = compile(ast.fix_missing_locations(tree), "formula", "eval")
    return lambda names: int(eval(code, dict(_HELPERS), names))


def random_formula(rng, atoms, depth=2):
    if not depth or rng.random() < 0.15:
        return rng.choice(atoms) if rng.random() < 0.8 else str(rng.randint(-2, 4))
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} // {}", "{} % {}", "{} < {}", "{} == {}"]
    forms += ["{} and {}", "{} or {}", "not {}", "{} if {} else {}", "min({}, {})", "max({}, {})"]
    parts = [f"({random_formula(rng, atoms, depth - 1)})" for _ in range(3)]
    return rng.choice(forms).format(*parts)


def standing(scores, seat):
    """The names that every game has."""
    own, best, worst = scores[seat], max(scores), min(scores)
    return {
        "players": len(scores),
        "seat": seat + 1,
        "score": own,
        "rank": 1 + sum(other > own for other in scores),
        "behind": best - own,
        "leading": own == best > worst,
        "trailing": own == worst < best,
    }


EVERYWHERE = [*standing([0], 0), "tally", "cap"]
