"""The evidence graph, for networkx."""

import sys

import networkx

from blackboard.batch import FINAL, STANDS
from blackboard.explanation import Explanation
from blackboard.ledger import Ledger


def evidence_graph(board: Ledger) -> "networkx.MultiDiGraph[str]":
    """Nodes have `type`, `label`, `belief` and `status`. Edges have `role` and `source`."""
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for name, shelf in sorted(board.shelves.items()):
        found, replaced = shelf.resolve(FINAL), set(board.replaced_keys(shelf.kind).tolist())
        rows = zip(found, found.belief.tolist(), found.column("_verdict").tolist(), strict=True)
        for item, belief, verdict in rows:
            status = "replaced" if item.key in replaced else "accepted"
            status = status if verdict == STANDS else "rejected"
            graph.add_node(item.id, type=name, label=str(item), belief=belief, status=status)

    def link(evidence: str, claimed: str, role: str, source: str) -> None:
        if evidence in graph:  # An earlier round's evidence may have left the board.
            # An edge keeps the strings that it is given, and there can be millions of edges.
            named = map(sys.intern, (evidence, claimed, f"{source}:{role}"))
            graph.add_edge(*named, role=role, source=source)

    for _, shelf in sorted(board.shelves.items()):
        identify = shelf.kind.schema.id
        for entry, batch in sorted(shelf.batches(FINAL), key=lambda held: held[0].activation):
            for group in batch.citations:
                claimed = batch.columns["key"][group.rows].tolist()
                for cited, key in zip(group.keys.tolist(), claimed, strict=True):
                    link(group.kind.schema.id(cited), identify(key), group.role, entry.source)
        if shelf.kind.schema.rivals is not None:
            found = shelf.resolve(FINAL)
            for winner, key in zip(
                found.column("_rival").tolist(), found.key.tolist(), strict=True
            ):
                link(identify(winner), identify(key), "lost_to", "(rivalry)")
    return graph


def explanation_graph(why: Explanation) -> "networkx.MultiDiGraph[str]":
    """The part of the evidence graph that leads to one hypothesis, with the same attributes."""
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    waiting = [why]
    for node in waiting:
        item = node.hypothesis
        if item.id not in graph or not graph.nodes[item.id]:
            about = {"type": item.schema.name, "label": str(item)}
            graph.add_node(item.id, **about, belief=node.belief, status=node.status)
        for role, each in node.evidence:
            key = f"{node.source}:{role}"
            graph.add_edge(each.hypothesis.id, item.id, key=key, role=role, source=node.source)
            waiting.append(each)
    return graph
