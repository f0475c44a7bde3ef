"""The evidence graph as DOT, for Graphviz, and as GraphML."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING

from earwitness.console import printable

if TYPE_CHECKING:
    import networkx

    Graph = networkx.MultiDiGraph[str]

# Okabe and Ito's colours. Line styles say the same again, for print.
_NODES = {
    "accepted": 'color="#0072B2", penwidth=2',
    "replaced": 'color="#666666"',
    "rejected": 'color="#D55E00", style="rounded,dashed"',
}
_AGAINST = 'color="#D55E00", style=dashed'
_EDGES = {"against": _AGAINST, "lost_to": _AGAINST, "prompted_by": "style=dotted"}
_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_ATTRIBUTES = (
    ("edge", "source", "string"),
    ("edge", "role", "string"),
    ("node", "status", "string"),
    ("node", "belief", "double"),
    ("node", "label", "string"),
    ("node", "type", "string"),
)


def dot_lines(graph: "Graph") -> Iterator[str]:
    """A graph in the DOT language, with the evidence on the left."""
    yield "digraph evidence {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n"
    names = {name: _quoted(name) for name in graph}
    for name, node in graph.nodes(data=True):
        label = _quoted(node["label"], f"{node['status']}, belief {node['belief']:.2f}")
        yield f"  {names[name]} [label={label}, {_NODES[node['status']]}];\n"
    for cited, claimed, role in graph.edges(data="role", default=""):
        style = (
            f" [label={_quoted(role.replace('_', ' '))}, {_EDGES[role]}]" if role in _EDGES else ""
        )
        yield f"  {names[cited]} -> {names[claimed]}{style};\n"
    yield "}\n"


def graphml_lines(graph: "Graph") -> Iterator[str]:
    """A graph in GraphML. networkx's writer would hold it all: 200 MB for a minute of music."""
    yield (
        f"<?xml version='1.0' encoding='utf-8'?>\n"
        f'<graphml xmlns="{_GRAPHML}" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        f'xsi:schemaLocation="{_GRAPHML} {_GRAPHML}/1.0/graphml.xsd">\n'
    )
    for owner, name, kind in _ATTRIBUTES:
        yield f'  <key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}" />\n'
    yield '  <graph edgedefault="directed">\n'
    names = {name: escape(printable(name)) for name in graph}
    for name, node in graph.nodes(data=True):
        yield f'    <node id="{names[name]}">\n{_data(*node.items())}    </node>\n'
    for number, (cited, claimed, edge) in enumerate(graph.edges(data=True)):
        ends = f'source="{names[cited]}" target="{names[claimed]}"'
        yield f'    <edge {ends} id="e{number}">\n{_data(*edge.items())}    </edge>\n'
    yield "  </graph>\n</graphml>\n"


GRAPH_LINES = {"dot": dot_lines, "graphml": graphml_lines}


@lru_cache(1024)  # Most edges have the same few.
def _data(*attributes: tuple[str, object]) -> str:
    # XML cannot hold control characters.
    texts = ((name, escape(printable(str(value)), quote=False)) for name, value in attributes)
    return "".join(f'      <data key="{name}">{text}</data>\n' for name, text in texts)


def _quoted(*lines: str) -> str:
    escaped = (printable(line).replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return '"' + "\\n".join(escaped).replace("&", "&amp;") + '"'
