"""Last touches to the top level of a whole page's tree."""

from mantis_core.tree import Node, Rule


def tidy(nodes: list[Node]) -> list[Node]:
    """A rule that no longer stands between two pieces of content goes."""
    kept: list[Node] = []
    for node in nodes:
        if not isinstance(node, Rule) or (kept and not isinstance(kept[-1], Rule)):
            kept.append(node)
    return kept[:-1] if kept and isinstance(kept[-1], Rule) else kept
