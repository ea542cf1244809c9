"""Giving the rules that were just learned the schema's types, and the formats in which the site writes them."""

from dataclasses import replace
from urllib.parse import urljoin, urlsplit

from induce.examples.training_set import TrainingSet
from induce.pages.links import base_address
from induce.patml import Data, Wrapper
from induce.patml.editing.members import only, with_data
from induce.patml.formats import Evidence, with_formats
from induce.records import leaves
from induce.schema import Field, FieldPath, Type


def with_typed_rules(new: Wrapper, labels: TrainingSet, old: Wrapper | None = None) -> Wrapper:
    """Where `new` amends `old`, a field that both have keeps the type that it had, or stays text."""
    record = new.schema.record
    known = dict(labels.schema.record.walk()) | dict(old.schema.record.walk() if old else ())
    fresh: dict[FieldPath, Field] = {
        path: known[path]
        for path in record.leaves()
        if path in known and known[path].type
        if not old or only(old.nodes, (record.name, *path)) != only(new.nodes, (record.name, *path))
    }
    if not fresh:
        return new

    def typed(at: FieldPath, data: Data) -> Data:
        return replace(data, type=fresh[at[1:]].type, format=None) if at[1:] in fresh else data

    evidence = Evidence(new := replace(new, nodes=with_data(new.nodes, typed)))
    evidence.add_labels(labels.meant)
    for page in labels.pages:
        evidence.add(page, new.program.run(page).records)
    found = {
        path: _site_address(labels, path) if field.type is Type.ADDRESS else evidence.format_of(path)
        for path, field in fresh.items()
    }
    # A format that a person set still holds where the pages prove nothing.
    return with_formats(new, {path: form for path, field in fresh.items() if (form := found[path] or field.format)})


def _site_address(labels: TrainingSet, path: FieldPath) -> str | None:
    """The address that saved pages stand under, as far as labels that give whole addresses show it."""
    meant = labels.meant.get(path, {})
    links = [
        (page, link, meant[link])
        for page, example in labels.labelled
        if "://" not in base_address(page)
        for at, link in leaves(example.records)
        if at == path and link in meant and not link.startswith("//")
    ]
    if not links:
        return None
    address = urlsplit(links[0][2])
    host = f"{address.scheme}://{address.netloc}"
    folders = [host + address.path[: at + 1] for at, letter in enumerate(address.path) if letter == "/"]
    fitting = [
        folder
        for folder in folders
        if all(urljoin(urljoin(folder, page.name), link) == whole for page, link, whole in links)
    ]
    is_shown = len(fitting) == 1 and not all(link.startswith("/") for _, link, _ in links)
    return fitting[0] if is_shown else host if fitting else None
