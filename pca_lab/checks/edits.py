"""Small changes to a function's code, each with the slip that it would undo.

A change is a new node of the syntax tree, or the text of a new expression.
"""

import ast
import copy
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

Edit = tuple[Any, str]  # the change, and what was wrong if it mends the function
Kind = Callable[[ast.AST], Iterator[Edit]]

WHERE = "\0"  # stands for the words that tell one number or variable from its like on the line
OPERATORS: dict[type, list[type]] = {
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
RARER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Mult],
    ast.Sub: [ast.Div],
    ast.Mult: [ast.MatMult],
    ast.Div: [ast.Sub],
    ast.FloorDiv: [ast.Div],
}
CONFUSED: dict[frozenset[type], str] = {
    frozenset({ast.Add, ast.Sub}): "has a wrong sign",
    frozenset({ast.Mult, ast.MatMult}): "confuses `*` with `@`",
}
_PAIRS = [("min", "max"), ("argmin", "argmax"), ("minimum", "maximum"), ("sum", "mean")]
_PAIRS += [("std", "var"), ("zeros", "ones"), ("sin", "cos"), ("any", "all")]
OPPOSITES = dict(_PAIRS) | {b: a for a, b in _PAIRS}
MIXED_UP = [
    {"log", "log2", "log10", "log1p"},
    {"sum", "trace", "diag"},
    {"mean", "nanmean", "median"},
    {"max", "maximum", "argmax"},
    {"min", "minimum", "argmin"},
    {"sort", "argsort"},
    {"dot", "outer", "multiply"},
    {"inv", "pinv", "transpose"},
    {"eig", "eigh"},
    {"floor", "ceil", "round"},
    {"hstack", "vstack", "column_stack"},
    {"random", "standard_normal"},
    {"rand", "randn"},
    {"uniform", "normal"},
]
SPARE_CALLS = {"sqrt", "abs", "exp", "log", "tanh", "sort", "cumsum", "radians", "degrees"}
# With 0 on its right, the operator makes a shift all zeros, or a scale all ones.
STATISTICS = {"mean": ast.Mult, "median": ast.Mult, "std": ast.Pow, "var": ast.Pow, "norm": ast.Pow}
STATEMENTS = (ast.Assign, ast.AugAssign, ast.Expr, ast.If, ast.For, ast.While, ast.Break)
KEYWORDS = {
    "axis=0": "works along the wrong axis",
    "axis=1": "works along the wrong axis",
    "axis=-1": "works along the wrong axis",
    "keepdims=True": "drops an axis that broadcasting then needs",
    "rowvar=False": "takes the rows for the variables",
    "full_matrices=False": "gives more vectors than you want",
    "ddof=0": "divides by n − 1, not n",
    "dtype=float": "should hold floats",
}
SIZE = r"len\(\w+\)|\w+\.shape\[\d\]|\w+\.size"
STEPS = {
    "({}).T": "is the wrong way round: a transpose is missing",
    "({}) * 1.0": "should hold floats",
    "({}) ** 2.0": "should be squared",  # never a whole number, which might be a vast size
    "({}) ** 0.5": "needs a square root",
    "({})[:, None]": "is broadcast along the rows, where it should be a column",
    "({})[::-1]": "is in the wrong order",
    "({})[:, ::-1]": "has its columns in the wrong order",
    "({}) * 2": "is too small by a factor of 2",
    "({}) / 2": "is too large by a factor of 2",
    "({}) + 1": "is out by 1",
    "({}) - 1": "is out by 1",
    "1 / ({})": "is upside down",
    "~({})": "is true just where it should be false",
    "({}).copy()": "should be a copy, since one of the two is changed later",
    "abs({})": "should lose its sign",
    "np.diag({})": "confuses a matrix with its diagonal",
    "np.linalg.inv({})": "should be inverted",
    "({}).sum()": "should be added up",
    "({0}) - ({0}).mean(axis=0)": "is not centred",
}
TERMS = {
    "({}) * {}": "lacks a factor of `{}`",
    "({}) / {}": "has not been divided by `{}`",
    "({}) - {}": "has not had `{}` taken off",
    "({}) + {}": "has not had `{}` added",
    "({}) @ {}": "has not been multiplied by `{}`",
    "({}) @ {}.T": "has not been multiplied by `{}`, one way round or the other",
    "{1} @ ({0})": "has not been multiplied by `{}`",
}


def corrections(names: Sequence[str]) -> list[Kind]:
    """The changes to what a function with these variables has, the likeliest first."""
    sign = partial(_missing, names=names, step="-({})", slip="has the wrong sign")
    others = partial(_other_variables, names=names)
    return [_needless, _partial, swaps, sign, _rearrangements, others]


def additions(names: Sequence[str], picks: bool) -> list[Kind]:
    """The steps that it may lack, likewise.

    If it `picks` indices by their scores, a shift may mend it by accident, so none is tried.
    """
    steps = [one for one in (STEPS | TERMS).items() if not (picks and re.search("[+-]", one[0]))]
    return [partial(_missing, names=names, step=step, slip=slip) for step, slip in steps]


def _needless(node: ast.AST) -> Iterator[Edit]:
    """A shift or a scale that is not wanted. Other changes may cancel it, for the wrong reason."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(_, how))) if how in STATISTICS:
            neutral = ast.BinOp(node.value, STATISTICS[how](), ast.Constant(0))
            yield _with(node, value=neutral), f"`{name}` is not needed, here or where it is used"


def _partial(node: ast.AST) -> Iterator[Edit]:
    """Half a table, or the wrong end of a spectrum. A minus sign may mend either, by a trick."""
    match node:
        case ast.Call(ast.Name("range"), [start, stop]) if not isinstance(start, ast.Constant):
            yield _with(node, args=[stop]), f"{quoted(node)} starts too late, and leaves some out"
        case ast.Call(ast.Attribute(_, "eigh"), [matrix]):
            flipped = _with(node, args=[ast.UnaryOp(ast.USub(), matrix)])
            yield flipped, "`eigh` puts the smallest eigenvalue first, so look at the end you keep"


def swaps(node: ast.AST) -> Iterator[Edit]:
    """An operator, number or function changed to its neighbour, or one part left out."""
    yield from _operators(node, OPERATORS)
    match node:
        case ast.BinOp(left, op, right):
            spare = "the power" if isinstance(op, ast.Pow) else quoted(right)
            yield left, f"{spare} does not belong in {quoted(node)}"
            yield right, f"{quoted(left)} does not belong in {quoted(node)}"
        case ast.UnaryOp(op, operand):
            slip = "has the wrong sign" if isinstance(op, ast.USub) else "says the opposite"
            yield operand, f"{quoted(node)} {slip}"
        case ast.Constant(bool(value)):
            yield ast.Constant(not value), f"`{value}`{WHERE} is the wrong setting"
        case ast.Constant(int(value) | float(value)):
            yield from _numbers(value, [value + 1, value - 1])
        case ast.Attribute(value, "T"):
            yield value, f"{quoted(value)} should not be transposed"
        case ast.Attribute(_, name) if name in OPPOSITES:
            yield _with(node, attr=OPPOSITES[name]), f"`{name}` is the wrong function"
        case ast.Subscript(value, _, ast.Load()):
            yield value, f"the index in {quoted(node)} does not belong"
        case ast.Call(function, args, keywords):
            for keyword in keywords:
                rest = [other for other in keywords if other is not keyword]
                yield _with(node, keywords=rest), f"{quoted(keyword)} does not belong"
            own_step = isinstance(function, ast.Name) and len(args) == 1
            if args and (own_step or getattr(function, "attr", "") in SPARE_CALLS):
                yield args[0], f"{quoted(function)} does not belong in {quoted(node)}"
    if isinstance(node, STATEMENTS):
        yield ast.Pass(), "this step does not belong"


def _rearrangements(node: ast.AST) -> Iterator[Edit]:
    """The same parts in another order, under other brackets, or along another axis."""
    yield from _operators(node, RARER_OPERATORS)
    match node:
        case ast.BinOp(left, op, right):
            slip = f"the two sides of {quoted(node)} are the wrong way round"
            yield ast.BinOp(right, op, left), slip
            for new in _regrouped(node):
                yield new, f"check the order and the brackets in {quoted(node)}"
        case ast.Call():
            yield from _calls(node)
        case ast.Attribute(_, name) | ast.Name(name):
            field = "attr" if isinstance(node, ast.Attribute) else "id"
            for other in (one for kin in MIXED_UP if name in kin for one in sorted(kin - {name})):
                yield _with(node, **{field: other}), f"`{name}` is the wrong function"
        case ast.Subscript(_, index):
            for turned in _other_indices(index):
                yield _with(node, slice=turned), f"{quoted(node)} confuses rows with columns"
        case ast.Slice(lower, upper):
            for end in filter(None, [lower, upper]):
                back = end.operand if isinstance(end, ast.UnaryOp) else ast.UnaryOp(ast.USub(), end)
                for start, stop in (end, None), (None, end), (back, None), (None, back):
                    slip = f"the slice {quoted(node)} takes the wrong end"
                    yield _with(node, lower=start, upper=stop), slip
        case ast.Constant(int(value) | float(value)):
            yield from _numbers(value, [value * 2, value / 2, value**2, 1 - value, -value, 0, 1])
        case ast.Tuple(parts) if len(parts) < 5:
            for order in _transpositions(parts):
                yield _with(node, elts=order), f"{quoted(node)} is in the wrong order"
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            slip = f"{quoted(target)} is overwritten, not added to"
            yield ast.AugAssign(target, ast.Add(), value), slip
        case ast.AugAssign(ast.Name(name) as target, op, value):
            fresh = ast.Assign([target], ast.BinOp(ast.Name(name, ast.Load()), op, value))
            yield fresh, f"`{name}` is changed in place, where a new array is needed"
            yield ast.Assign([target], value), f"`{name}` should be replaced, not updated"
        case ast.Break():
            yield ast.Continue(), "`break` ends the whole loop, where one pass should be skipped"
        case ast.For(body=[*body, last]) | ast.While(body=[*body, last]) if body:
            after = ast.If(ast.Constant(True), [_with(node, body=body), last], [])
            yield after, f"{quoted(last)} is indented into the loop, and belongs after it"


def _other_variables(node: ast.AST, names: Sequence[str]) -> Iterator[Edit]:
    """Another of the function's variables or sizes in the place of one."""
    if (text := _value(node, names)) and (text in names or re.fullmatch(SIZE, text)):
        slip = f"`{text}`{WHERE} is the wrong quantity"
        yield from ((name, slip) for name in names if name != text)


def _missing(node: ast.AST, names: Sequence[str], step: str, slip: str) -> Iterator[Edit]:
    """One more operation on a value, which may bring in another variable."""
    if not (text := _value(node, names)) or _is_test(node) and step != "~({})":
        return
    for name in (name for name in names if name != text) if step in TERMS else [""]:
        yield step.format(text, name), f"{quoted(node)}{WHERE} {slip.format(name)}"


def _is_test(node: ast.AST) -> bool:
    """Whether it is true or false. Arithmetic on that, or a number in its place, passes by luck."""
    return isinstance(node, ast.Compare) or bool(re.match(r"(np\.)?is\w+\(", ast.unparse(node)))


def _value(node: ast.AST, names: Sequence[str]) -> str | None:
    """The text of an expression that stands for numbers."""
    if isinstance(node, ast.Call) and "zeros" in ast.unparse(node.func):
        return None  # Any step that mends an array of zeros, such as 1 / 0, is a trick.
    if isinstance(node, ast.BinOp | ast.Call | ast.UnaryOp | ast.Compare):
        return ast.unparse(node)
    read = isinstance(getattr(node, "ctx", None), ast.Load)
    known = isinstance(node, ast.Subscript) or getattr(node, "id", None) in names
    return ast.unparse(node) if read and known else None


def _numbers(value: float, others: list[float]) -> Iterator[Edit]:
    for other in dict.fromkeys(other for other in others if other != value):
        slip = "has the wrong sign" if other == -value else "is not the right number"
        yield ast.Constant(other), f"the {value}{WHERE} {slip}"


def _operators(node: ast.AST, table: dict[type, list[type]]) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for op in table.get(type(node.op), []):
            slip = CONFUSED.get(frozenset({op, type(node.op)}), "has the wrong operator")
            yield _with(node, op=op()), f"{quoted(node)} {slip}"
    if isinstance(node, ast.Compare):
        for op in table.get(type(node.ops[0]), []):
            yield _with(node, ops=[op(), *node.ops[1:]]), f"{quoted(node)} is the wrong comparison"


def _regrouped(node: ast.BinOp) -> Iterator[ast.expr]:
    left, op, right = node.left, node.op, node.right
    if isinstance(left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
        yield ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
    if isinstance(left, ast.UnaryOp):
        yield ast.UnaryOp(left.op, ast.BinOp(left.operand, op, right))
    if isinstance(left, ast.Call) and left.args:
        yield _with(left, args=[ast.BinOp(left.args[0], op, right), *left.args[1:]])


def _calls(call: ast.Call) -> Iterator[Edit]:
    # First, since a moved bracket or a keyword can switch a call off too.
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    name = getattr(call.func, "attr", None) or ast.unparse(call.func)
    for part in [] if _is_test(call) else [*call.args[:1], *owner]:
        yield part, f"`{name}` does not belong in {quoted(call)}"
    for text, slip in KEYWORDS.items():
        name, value = text.split("=")
        keyword = ast.keyword(name, ast.parse(value, mode="eval").body)
        others = [one for one in call.keywords if one.arg != name]
        yield _with(call, keywords=[*others, keyword]), f"{quoted(call)} {slip}"
    for args in _transpositions(call.args):
        yield _with(call, args=args), f"the arguments of {quoted(call)} are in the wrong order"
    if call.args and isinstance(inner := call.args[0], ast.BinOp):
        outside = ast.BinOp(_with(call, args=[inner.left, *call.args[1:]]), inner.op, inner.right)
        yield outside, f"check the brackets in {quoted(call)}"


def _other_indices(index: ast.expr) -> Iterator[ast.expr]:
    if not isinstance(index, ast.Tuple):
        yield ast.Tuple([ast.Slice(), index], ast.Load())
        yield ast.Tuple([index, index], ast.Load())
    else:
        yield ast.Tuple(index.elts[::-1], ast.Load())


def _transpositions(parts: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for i in range(len(parts) - 1):
        yield [*parts[:i], parts[i + 1], parts[i], *parts[i + 2 :]]


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    changed.__dict__.update(fields)
    return changed


def quoted(node: ast.AST) -> str:
    return f"`{textwrap.shorten(ast.unparse(node).splitlines()[0], 60, placeholder=' …')}`"
