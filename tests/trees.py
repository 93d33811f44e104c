"""Comparing trees and findings, apart from where runs of rows happen to be cut."""

from mdl_ls.syntax import Block, Rows, Statement


def _nodes(nodes):
    found = []
    for node in nodes:
        if isinstance(node, Block):
            found.append((_nodes([node.head]), _nodes(node.children), node.closer and node.closer.text))
        elif isinstance(node, Rows):
            run = ["rows", node.shape, node.count, node.text, node.missing_commas]
            if found and found[-1][:2] == run[:2] and not found[-1][4] and not run[4]:
                found[-1][2:4] = found[-1][2] + node.count, found[-1][3] + node.text
            else:
                found.append(run)
        elif isinstance(node, Statement):
            found.append((type(node), node.text, node.name, node.static, node.shape, node.args, node.plain))
        else:
            found.append((type(node), node.text))
    return found


def structure(tree):
    return tree.refusal, [(_nodes(segment.nodes), segment.problems) for segment in tree.segments]


def findings(model, reports):
    return [
        (
            report.rule.code,
            report.severity,
            report.message,
            model.tree.range(report.span),
            [(other.message, (span := other.span(model)) and model.tree.range(span)) for other in report.related],
            [fix.title for fix in report.fixes],
        )
        for report in reports
    ]
