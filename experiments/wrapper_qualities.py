"""How learned wrappers read, whether they obey their labels, and how many good pages their first pattern turns away.

    python -m experiments.wrapper_qualities CORPUS WRAPPERS [--examples N]

WRAPPERS is the folder that `score.py --keep` filled, with as many examples.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from experiments.common import arguments, kept_wrappers, labelled_pages, print_table
from induce.evaluation.sites import LabelledSite
from induce.pages.text import squeeze
from induce.patml import Data, Node, Pattern, Wrapper
from induce.patml.nodes import is_group, walk
from induce.patml.runtime.engines import searcher
from induce.records import Record, leaves

READABLE_DEPTH = 3


def depths(nodes: tuple[Node, ...], above: int = 0) -> Iterator[int]:
    """For each value, how many patterns stand between it and its group."""
    for node in nodes:
        if not isinstance(node, Data):
            yield from depths(node.children, above + isinstance(node, Pattern))
        else:
            yield from depths(node.children) if is_group(node) else [above]


def _values(records: list[Record]) -> Counter[object]:
    return Counter((path, squeeze(value)) for path, value in leaves(records))


def reproduced(site: LabelledSite, wrapper: Wrapper, examples: int) -> tuple[int, int]:
    pages = [(_values(site.records(name)), wrapper.run(site.page(name))) for name in labelled_pages(site, examples)]
    return sum((true & _values(found.records)).total() for true, found in pages), sum(one.total() for one, _ in pages)


def turned_away(site: LabelledSite, wrapper: Wrapper) -> tuple[int, int]:
    first = wrapper.nodes[0]
    is_gate = isinstance(first, Pattern) and first.alternatives[0].text.startswith("^(?=.*?")
    gate = searcher(first.alternatives[0].text) if isinstance(first, Pattern) and is_gate else None
    pages = [site.page(name) for name, example in site.truth.items() if example.records]
    return sum(not gate.spans(page.source, True) for page in pages) if gate else 0, len(pages)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("wrappers", type=Path)
    parser.add_argument("--examples", type=int, default=3)
    options = parser.parse_args()
    kept = list(kept_wrappers(options.corpus, options.wrappers))
    nodes = [node for _, wrapper in kept for node in walk(wrapper.nodes)]
    lengths = [len(one.text) for node in nodes if isinstance(node, Pattern) for one in node.alternatives]
    deep = [depth for _, wrapper in kept for depth in depths(wrapper.nodes)]
    counts: dict[str, list[tuple[int, int]]] = {
        f"values at most {READABLE_DEPTH} patterns below their group": [(one <= READABLE_DEPTH, 1) for one in deep],
        "labelled values reproduced": [reproduced(*one, options.examples) for one in kept],
        "pages with records that the first pattern turns away": [turned_away(*one) for one in kept],
    }
    totals = {name: tuple(map(sum, zip(*pairs, strict=True))) for name, pairs in counts.items()}
    rows = [(name, f"{some} of {total} ({some / total:.2%})") for name, (some, total) in totals.items()]
    rows.append(("characters in an expression: median, longest", f"{median(lengths):.0f}, {max(lengths)}"))
    print_table((f"{len(kept)} wrappers", ""), rows)


if __name__ == "__main__":
    main()
