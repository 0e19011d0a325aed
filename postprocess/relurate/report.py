"""One HTML page, with no outside file, that holds a result file's tables and figures."""
import base64
import io
from collections.abc import Iterator
from html import escape

import pandas as pd

from . import figures, tables
from .errors import Error
from .figures.style import styled
from .results import Results

DPI = 170
MOST_ROWS = 2000
TITLES = {
    "risk": "Risk against the sample size",
    "compare": "Risk at the largest sample size",
    "exponents": "Measured and theoretical exponents",
    "bounds": "Risk between the bounds",
    "dimension": "Risk against the number of inputs",
    "sparsity": "Risk against the sparsity",
    "approximation": "Approximation error against the size",
    "fit": "A fit and its target",
    "network": "The network",
}
CSS = """
body { font: 16px/1.45 Georgia, serif; color: #222; background: #fff; max-width: 60em;
       margin: 2em auto; padding: 0 1em }
h1, td:first-child { overflow-wrap: anywhere }
h2 { font-size: 1.2em; margin-top: 1.8em; break-after: avoid }
img { display: block; max-width: 100%; margin: 1em auto }
table { border-collapse: collapse; font-size: .9em; border-block: 2px solid }
th { border-bottom: 1px solid }
th, td { padding: .15em .7em; text-align: right; white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal }
tbody tr:nth-child(even) { background: #f5f5f5 }
summary { cursor: pointer; margin: .8em 0 }
pre { background: #f5f5f5; padding: .8em; overflow-x: auto }
.note { color: #555 }
"""


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def html_table(table: pd.DataFrame) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>\n"

    body = "".join(row("td", cells) for cells in table.to_numpy()[:MOST_ROWS])
    rest = note(f"The first {MOST_ROWS:,} of {len(table):,} rows.") * (len(table) > MOST_ROWS)
    return f"<table><thead>{row('th', table.columns)}</thead><tbody>{body}</tbody></table>{rest}"


def folded(title: str, content: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{content}</details>"


def kinds_for(results: Results) -> list[str]:
    if results.kind != "sweep":
        return ["approximation", "fit", "network"]
    several = results.configs["n"].nunique() > 1
    return ["risk"] * several + ["compare"] * (not several or "estimator" in results.settings) + [
        "exponents", *["bounds"] * several, "dimension", "sparsity", "fit", "network"]


@styled
def figure_sections(results: Results) -> list[str]:
    sections, skipped = [], []
    for kind in kinds_for(results):
        try:
            pages = figures.KINDS[kind](results)
        except Error as cause:
            skipped.append(note(f"{kind}: {cause}"))
            continue
        sections.append(f"<h2>{TITLES[kind]}</h2>")
        for page in pages:
            image = io.BytesIO()
            page.savefig(image, format="png", dpi=DPI, metadata={"Software": None})
            data = base64.b64encode(image.getvalue()).decode()
            sections.append(f'<img alt="{TITLES[kind]}" width="{page.get_figwidth() * 120:.0f}" '
                            f'src="data:image/png;base64,{data}">')
    return sections + [folded("Figures left out", "".join(skipped))] * bool(skipped)


def sections(results: Results) -> Iterator[str]:
    attrs = results.attrs
    yield f"<h1>{escape(results.path.name)}</h1>"
    state = "Made" if attrs["finished"] else "Begun, and not yet finished,"
    yield note(f"Fits: {results.progress()}. {state} by relurate {attrs['version']}.")
    table = tables.readable(results)
    yield html_table(table) if len(table) <= 25 else folded("Summary table", html_table(table))
    if "slope" in table:
        yield note("A slope is that of log mean risk on log n. The theory's is a rate, up to "
                   "logarithms, and not a bound. Means are over the fits that are done.")
        yield folded("Risk at every sample size", html_table(tables.readable(results, "configs")))
    reasons = results.failures()
    if len(reasons):
        groups = reasons.reset_index().groupby("reason")["fit"]
        yield "<h2>Failed fits</h2>"
        yield html_table(groups.agg(["size", "first"]).reset_index().set_axis(
            ["reason", "fits", "first fit"], axis=1))
    yield from figure_sections(results)
    yield "<h2>Settings</h2>"
    yield f"<pre>{escape(attrs['settings'])}</pre>"
    if attrs.get("sweep"):
        yield folded("The sweep file as it was typed", f"<pre>{escape(attrs['sweep'])}</pre>")
    yield note(attrs["libraries"])


def to_html(results: Results) -> str:
    return "\n".join([
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(results.path.name)}</title><style>{CSS}</style></head><body>",
        *sections(results), "</body></html>\n"])
