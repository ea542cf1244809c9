"""A Label Studio labelling config, made from a schema."""

import colorsys

from lxml import etree

from induce.schema import FieldPath, Schema, dotted

CONTROL = "label"
OBJECT = "page"
PARTIAL = "Some records only"

_HOTKEYS = "1234567890qwetasdfgzxcvbyiopjklnm"


def label_name(schema: Schema, path: FieldPath) -> str:
    return dotted(path) or schema.record.name


def labelled_paths(schema: Schema) -> list[FieldPath]:
    """Every value, then the groups that can come more than once, then the record."""
    groups = [path for path, field in schema.record.walk() if field.children and field.repeats]
    return [*schema.record.leaves(), *groups, ()]


def instructions(schema: Schema) -> str:
    return (
        "Pick a label, then drag over its value. Label each value once, and every item of a list. Values group by"
        f" their order on the page; if that is not enough, drag a group's label, such as '{schema.record.name}',"
        " around them. Join a group that stands in two places by labelling its first field in both, or with a"
        " relation (Alt+R). Submit a page of another kind with no labels."
    )


def labelling_config(schema: Schema) -> str:
    view = etree.Element("View")
    top = etree.SubElement(view, "View", style="position: sticky; top: 0; z-index: 5; background: #fff; color: #222")
    etree.SubElement(top, "Header", value="$name", size="5")
    labels = etree.SubElement(top, "HyperTextLabels", name=CONTROL, toName=OBJECT)
    for index, path in enumerate(labelled_paths(schema)):
        label = etree.SubElement(labels, "Label", value=label_name(schema, path), background=_colour(index))
        if index < 2 * len(_HOTKEYS):
            label.set("hotkey", "shift+" * (index >= len(_HOTKEYS)) + _HOTKEYS[index % len(_HOTKEYS)])
    choices = etree.SubElement(top, "Choices", name="partial", toName=OBJECT, choice="multiple", showInline="true")
    hint = "Tick this after labelling only the first few rows of a long list."
    etree.SubElement(choices, "Choice", value=PARTIAL, hint=hint, hotkey="alt+p")
    etree.SubElement(view, "Header", value=instructions(schema), size="6", style="font-weight: normal; font-size: 13px")
    etree.SubElement(
        view, "HyperText", name=OBJECT, value="$html", valueType="text", inline="false", saveTextResult="yes"
    )
    return etree.tostring(view, encoding="unicode", pretty_print=True)


def _colour(index: int) -> str:
    """Steps of the golden angle keep neighbouring labels apart, however many there are."""
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(index * 0.382 % 1, 0.42, 0.7))
