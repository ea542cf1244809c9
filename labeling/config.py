"""A Label Studio labelling config, made from a schema."""

import colorsys

from lxml import etree

from induce.schema import FieldPath, Schema, dotted

CONTROL = "label"
OBJECT = "page"
PARTIAL = "Some records only"

_HOTKEYS = "1234567890qwetasdfgzxcvbyiopjklnm"
_LIGHTNESS = 0.42
_STYLE = """
.induce { display: flex; gap: 12px; align-items: flex-start; }
.induce-main { flex: 1; min-width: 0; }
.induce-top { position: sticky; top: 0; z-index: 5; background: var(--color-neutral-background, white); }
.induce-panel { position: sticky; top: 0; width: min(340px, 34%); }
.induce-panel object { width: 100%; height: calc(100vh - 130px); color-scheme: light; }
[data-color-scheme=dark] .induce-panel object { color-scheme: dark; }
"""


def label_name(schema: Schema, path: FieldPath) -> str:
    return dotted(path) or schema.record.name


def labelled_paths(schema: Schema) -> list[FieldPath]:
    """Every value, then the groups that can come more than once, then the record."""
    groups = [path for path, field in schema.record.walk() if field.children and field.repeats]
    return [*schema.record.leaves(), *groups, ()]


def instructions(schema: Schema) -> str:
    return (
        "Pick a label, then drag over its value. Label each value once, and every item of a list. Values group by"
        " where they stand; if that is not enough, drag a group's label, such as"
        f" '{schema.record.name}', around them, or join two with a relation (Alt+R). Submit a page of another kind"
        " with no labels."
    )


def labelling_config(schema: Schema, panel: str | None = None) -> str:
    """`panel` is the address of what induce shows beside each page."""
    view = etree.Element("View", className="induce")
    etree.SubElement(view, "Style").text = _STYLE
    main = etree.SubElement(view, "View", className="induce-main")
    top = etree.SubElement(main, "View", className="induce-top")
    etree.SubElement(top, "Header", value="$name", size="5", style="margin: 0")
    labels = etree.SubElement(top, "HyperTextLabels", name=CONTROL, toName=OBJECT)
    for index, path in enumerate(labelled_paths(schema)):
        label = etree.SubElement(labels, "Label", value=label_name(schema, path), background=_colour(index))
        if index < 2 * len(_HOTKEYS):
            label.set("hotkey", "shift+" * (index >= len(_HOTKEYS)) + _HOTKEYS[index % len(_HOTKEYS)])
    choices = etree.SubElement(top, "Choices", name="partial", toName=OBJECT, choice="multiple", showInline="true")
    hint = "Tick this after labelling only the first few rows of a long list."
    etree.SubElement(choices, "Choice", value=PARTIAL, hint=hint, hotkey="alt+p")
    etree.SubElement(main, "Header", value=instructions(schema), size="6", style="font-weight: normal; font-size: 13px")
    etree.SubElement(
        main, "HyperText", name=OBJECT, value="$html", valueType="text", inline="false", saveTextResult="yes"
    )
    if panel:
        embedded = (
            f'<object type="text/html" data="{panel}?page=$induce_page&amp;marks=$induce_marks">'
            "induce is not running on this computer. It learns from your labels once it is.</object>"
        )
        side = etree.SubElement(view, "View", className="induce-panel")
        etree.SubElement(side, "HyperText", name="panel", value=embedded, inline="true", selectionEnabled="false")
    return etree.tostring(view, encoding="unicode", pretty_print=True)


def _colour(index: int) -> str:
    """Steps of the golden angle keep neighbouring labels apart, however many there are."""
    hue = index * 0.382 % 1
    brightness, _, _ = colorsys.rgb_to_yiq(*colorsys.hls_to_rgb(hue, _LIGHTNESS, 0.7))
    # Blue and red look darker than the rest, and would vanish in the dark theme.
    lightness = _LIGHTNESS + max(0.0, _LIGHTNESS - brightness)
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(hue, lightness, 0.7))
