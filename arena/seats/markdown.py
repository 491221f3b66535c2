"""Markdown as a tree of plain data, which a page builds elements from. No HTML is ever made or passed on."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# Links and images stay as they were written: a page of ours fetches nothing from elsewhere.
_PARSER = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])


def markdown_tree(text: str) -> list[Any]:
    """The blocks of a text. Each node is a string, or `[tag, *nodes]`."""
    return _nodes(SyntaxTreeNode(_PARSER.parse(text)))


def _nodes(parent: SyntaxTreeNode) -> list[Any]:
    nodes: list[Any] = []
    for node in parent.children:
        if node.type == "softbreak":
            nodes.append(" ")
        elif node.type in ("fence", "code_block"):
            nodes.append(["pre", node.content])
        elif node.type == "text":
            nodes.append(node.content)
        elif node.type == "inline":
            nodes += _nodes(node)
        else:
            nodes.append([node.tag, *([node.content] if node.type == "code_inline" else _nodes(node))])
    return nodes


def with_trees(data: Any) -> Any:
    """An OpenAPI document in which each description is a tree."""
    if isinstance(data, list):
        return [with_trees(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: markdown_tree(value) if key == "description" and isinstance(value, str) else with_trees(value)
        for key, value in data.items()
    }
