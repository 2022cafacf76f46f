"""Mechanical changes to a model solution: operators, axes, transposes, constants, statements."""

import ast

from pca_lab.checks.edits import swaps


def _variants(node):
    return [new for new, _ in swaps(node)]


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
            text = ast.unparse(_Replace(target, _variants(target)[choice]).visit(tree))
            for old, new in zip(original, text.splitlines(), strict=False):
                if old != new:
                    dropped = new.strip() == "pass"
                    yield f"without {old.strip()}" if dropped else new.strip(), ast.parse(text)
                    break
