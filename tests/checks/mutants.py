"""Mechanical changes to a model solution: operators, axes, transposes, constants, statements."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitOr: [ast.BitAnd],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean")]
_PAIRS += [("std", "var"), ("zeros", "ones"), ("sin", "cos"), ("any", "all")]
FUNCTIONS = dict(_PAIRS) | {b: a for a, b in _PAIRS}
DROPPABLE_CALLS = {"sqrt", "abs", "exp", "log", "tanh", "sort", "cumsum", "radians", "degrees"}
STATEMENTS = (ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.For, ast.While, ast.Break)


def _with(node, **fields):
    changed = copy.copy(node)
    changed.__dict__.update(fields)
    return changed


def _variants(node):
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (_with(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.Compare):
        yield from (
            _with(node, ops=[op(), *node.ops[1:]]) for op in OPERATORS.get(type(node.ops[0]), [])
        )
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    if isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    if isinstance(node, ast.Attribute) and node.attr in FUNCTIONS:
        yield _with(node, attr=FUNCTIONS[node.attr])
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        yield node.value
    if isinstance(node, ast.Call):
        for keyword in node.keywords:
            yield _with(node, keywords=[k for k in node.keywords if k is not keyword])
        own_step = isinstance(node.func, ast.Name) and len(node.args) == 1
        if node.args and (own_step or getattr(node.func, "attr", "") in DROPPABLE_CALLS):
            yield node.args[0]
    if isinstance(node, STATEMENTS):
        yield ast.Pass()


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """Each mutant of the solution region of a cell, as (its changed line, its syntax tree)."""
    lines = [line.strip() for line in source.splitlines()]
    region = range(lines.index("### BEGIN SOLUTION") + 1, lines.index("### END SOLUTION") + 1)
    original = ast.unparse(ast.parse(source)).splitlines()
    for index, node in enumerate(ast.walk(ast.parse(source))):
        if getattr(node, "lineno", 0) not in region:
            continue
        for choice, _ in enumerate(_variants(node)):
            tree = ast.parse(source)
            target = list(ast.walk(tree))[index]
            text = ast.unparse(_Replace(target, list(_variants(target))[choice]).visit(tree))
            for old, new in zip(original, text.splitlines(), strict=False):
                if old != new:
                    dropped = new.strip() == "pass"
                    yield f"without {old.strip()}" if dropped else new.strip(), ast.parse(text)
                    break
