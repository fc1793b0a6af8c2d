"""Joins neighbouring blocks that a reader sees as one: the items of a list, and code with its label."""

from mantis_core import tree
from mantis_core.structure.flow import Entry
from mantis_core.structure.languages import known_language
from mantis_core.tree import Code, Figure, Heading, Item, List, Math, Node, Paragraph, Quote, Run, Table, plain_text

MAX_DEPTH = 18
"""markdown-it's CommonMark preset drops what lies deeper. A quote is one level and a list two."""
_TOOLBAR_WORDS = frozenset(("copy", "copy code", "copied", "copied!", "copy to clipboard", "copy edit", "copyedit"))


def group_blocks(blocks: list[Node | Entry], depth: int) -> list[Node]:
    nodes: list[Node] = []
    open_lists: list[tuple[Entry, List]] = []
    for block in blocks:
        if isinstance(block, Entry):
            _place(block, open_lists, nodes, depth)
            continue
        open_lists.clear()
        if isinstance(block, Code):
            _take_toolbar(block, nodes)
        nodes.append(block)
    return nodes


def _place(entry: Entry, open_lists: list[tuple[Entry, List]], nodes: list[Node], depth: int) -> None:
    """`open_lists` holds each list that may still grow, outermost first, with its latest entry."""
    level = entry.level or 0
    closed = None
    while open_lists and (open_lists[-1][0].level or 0) > level:
        closed = open_lists.pop()
    is_deeper = not open_lists or (open_lists[-1][0].level or 0) < level
    if is_deeper and closed:
        # A selection that starts inside a sublist leaves items with no parent: they join the items that follow.
        open_lists.append(closed)
    if open_lists and (not is_deeper or closed or depth + 2 * len(open_lists) + 2 > MAX_DEPTH):
        previous, current = open_lists.pop()
        if _continues(previous, entry, current):
            current.children.append(entry.item)
            open_lists.append((entry, current))
            return
    started = List(entry.ordered, 1 if entry.number is None else entry.number, entry.item.source, [entry.item])
    (open_lists[-1][1].children[-1].children if open_lists else nodes).append(started)
    open_lists.append((entry, started))


def _continues(previous: Entry, entry: Entry, current: List) -> bool:
    if entry.ordered != current.ordered:
        return False
    if entry.ordered and entry.number is not None and entry.number != current.start + len(current.children):
        return False
    return entry.owner is previous.owner or (entry.joins_neighbours and previous.joins_neighbours)


def _take_toolbar(code: Code, nodes: list[Node]) -> None:
    """A language label or a Copy label that stands in a box of its own above code is not content."""
    while nodes and isinstance(label := nodes[-1], Paragraph) and len(label.runs) == 1 and len(label.runs[0].text) < 40:
        if label.source.selector.rpartition(" ")[2].partition(":")[0] not in ("div", "span", "figcaption", "button"):
            return
        text = label.runs[0].text.lower()
        name, _, rest = text.partition(" ")
        language = known_language(name) if not rest or rest in _TOOLBAR_WORDS else None
        if not language and text not in _TOOLBAR_WORDS:
            return
        code.language = code.language or language
        nodes.pop()


def as_one_line(nodes: list[Node], separator: Run | None = None) -> list[Run]:
    """Blocks as runs, for a place that can hold no blocks: a cell or a heading."""
    if len(nodes) == 1 and isinstance(nodes[0], Paragraph):
        return nodes[0].runs
    return _joined([line for node in nodes for line in _lines(node)], separator or Run("\n", kind="break"))


def _joined(lines: list[list[Run]], separator: Run) -> list[Run]:
    return [run for line in lines if line for run in (separator, *line)][1:]


def _lines(node: Node) -> list[list[Run]]:
    if isinstance(node, Paragraph):
        return [node.runs]
    if isinstance(node, Heading):
        return [with_marks(node.runs, add=tree.STRONG)]
    if isinstance(node, Code):
        return [[Run(line, tree.CODE)] for line in node.text.split("\n") if line.strip()]
    if isinstance(node, Math):
        return [[Run(" ".join(node.tex.split()), kind="math")]]
    if isinstance(node, Table):
        return [node.caption, *(_joined(row, Run(", ")) for row in node.rows)]
    if isinstance(node, List):
        return [_item_line(node, number, item) for number, item in enumerate(node.children, node.start)]
    if isinstance(node, Quote | Figure):
        return [line for child in node.children for line in _lines(child)]
    return []


def _item_line(parent: List, number: int, item: Item) -> list[Run]:
    marker = f"{number}. " if parent.ordered else {None: "• ", True: "☑ ", False: "☐ "}[item.checked]
    runs = as_one_line(item.children)
    return [Run(marker), *runs] if plain_text(runs) else runs


def with_marks(runs: list[Run], add: int = 0, remove: int = 0) -> list[Run]:
    return [Run(run.text, (run.marks | add) & ~remove, run.href, run.kind, run.src) for run in runs]
