"""How a project's annotations and the labels file are merged."""

from induce.examples.labels import Correction, Example
from labeling.store import merged, stamp_of

CORRECTION = Correction("a.html", "name", "Ada")


def line(page, name, time, project="here"):
    return Example(page, [{"name": name}], stamp=stamp_of(time, project))


def merge(labels, annotated):
    return merged(labels, annotated, {example.page for example in annotated}, "here")


def test_a_changed_annotation_goes_to_the_end_and_corrections_stay():
    other = line("b.html", "Bob", 2)
    changed = line("a.html", "Ada Gale", 3)
    assert merge([line("a.html", "A", 1), CORRECTION, other], [other, changed]) == [CORRECTION, other, changed]


def test_an_edited_line_outlasts_the_copy_that_was_made_while_a_typo_hid_it():
    edited, copy = line("a.html", "Ada Gale", 1), line("a.html", "Ada", 1)
    assert merge([edited, copy], [copy]) == [edited]


def test_only_this_projects_lines_go_with_their_annotations():
    typed, foreign = Example("c.html", []), line("b.html", "Bob", 1, "elsewhere")
    assert merge([line("a.html", "Ada", 1), CORRECTION, foreign, typed], []) == [CORRECTION, foreign, typed]
