"""A report of scores as one HTML file that needs no other."""

from collections.abc import Sequence
from html import escape
from statistics import mean

from induce.evaluation.metrics import Score

MISTAKES_SHOWN = 10
_STYLE = """body{font:15px system-ui;margin:2em auto;max-width:62em;color:#222}table{border-collapse:collapse}
td,th{padding:2px 12px;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}svg{font:13px system-ui}"""


def html_report(scores: list[Score]) -> str:
    parts = [
        "<!DOCTYPE html><html lang=en><meta charset=utf-8><title>induce evaluation</title>",
        f"<style>{_STYLE}</style><h1>Evaluation</h1>",
        f"<p>Mean value F1 {mean(score.value_f1 for score in scores):.3f}.</p>",
        _bars([(score.site, score.value_f1) for score in scores]),
        _table(
            ("site", "value F1", "record F1", "page-hit F1"),
            [(score.site, score.value_f1, score.record_f1, score.page_hit_f1) for score in scores],
        ),
    ]
    for score in scores:
        parts += [f"<h2>{escape(score.site)}</h2>", _bars([(name, one.f1) for name, one in score.fields.items()])]
        mistakes = [
            (name, mistake.page, "; ".join(mistake.wrong)[:300], "; ".join(mistake.missed)[:300])
            for name in score.fields
            for mistake in [one for one in score.mistakes if one.field == name][:MISTAKES_SHOWN]
        ]
        parts += [_table(("field", "page", "found", "expected"), mistakes)] if mistakes else []
    return "\n".join(parts) + "\n"


def _bars(values: list[tuple[str, float]]) -> str:
    rows = (
        f'<g transform="translate(280 {20 * row})"><text x="-8" y="13" text-anchor="end">{escape(name[:42])}</text>'
        f'<rect width="400" height="16" fill="#eee"/><rect width="{400 * value:.0f}" height="16" fill="#3b73b9"/>'
        f'<text x="408" y="13">{value:.3f}</text></g>'
        for row, (name, value) in enumerate(values)
    )
    return f'<svg width="740" height="{20 * len(values) + 10}" role="img" aria-label="F1">{"".join(rows)}</svg>'


def _table(headers: tuple[str, ...], rows: Sequence[tuple[object, ...]]) -> str:
    def cell(value: object) -> str:
        return f"<td>{value:.3f}" if isinstance(value, float) else f"<td>{escape(str(value))}"

    body = "".join(f"<tr>{''.join(map(cell, row))}" for row in rows)
    return f"<table><tr>{''.join(f'<th>{header}' for header in headers)}{body}</table>"
