"""Tables for a spreadsheet or a paper."""
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .errors import Error
from .results import Results

LATEX = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    # After \\ or a rule, these two would be read as the start of an argument.
    "[": "{[}", "*": "{*}",
    # pdflatex stops at these.
    "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$",
    **{letter: f"$\\{name}$" for letter, name in zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
        "tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi "
        "Omega".split())},
}
LONG_TABLE_ROWS = 45
CSV_FITS_AT_ONCE = 50_000


def inert(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + text if re.match(r"\s*[-=+@]|[\t\r]", text) and not re.fullmatch(
        r"[-+]?[\d.]+(e[-+]?\d+)?", text) else text


def csv_pieces(results: Results, level: str = "fits") -> Iterator[str]:
    """The text of to_csv in pieces: a row repeats its labels, and so dwarfs the stored fit."""
    for first in range(0, len(results.fits) if level == "fits" else 1, CSV_FITS_AT_ONCE):
        table = replace(results, fits=results.fits.iloc[first:first + CSV_FITS_AT_ONCE]).long(level)
        texts = table.select_dtypes(exclude=["number", "category"])
        table = table.assign(**{name: cells.map({text: inert(text) for text in cells.unique()})
                                for name, cells in texts.items()})
        # With \r\n, as in RFC 4180, a text that holds either character is quoted.
        yield table.to_csv(index=False, header=first == 0, lineterminator="\r\n")


def to_csv(results: Results, level: str = "fits") -> str:
    """Long format, with all digits: one row per fit, configuration or curve."""
    return "".join(csv_pieces(results, level))


def number(value: float, form: str = "#.3g") -> str:
    if pd.isna(value):
        return ""
    if form == "#.3g" and 100 <= abs(value) < 1e7:
        form = ".0f"
    return re.sub(r"e\+?(-?)0*", r"e\1", format(value, form)).replace("-", "−")


def with_error(value: float, error: float) -> str:
    """Both to the place of the error's second digit, where that reads well."""
    if not 1e-6 < error < 1e6:
        return number(value) + (f" ({number(error, '#.2g')})" if error >= 0 else "")
    form = f".{max(0, 1 - int(np.floor(np.log10(error))))}f"
    return f"{number(value, form)} ({number(error, form)})"


def count(value: float) -> str:
    return number(value, ".0f")


def slope_columns(results: Results) -> dict[str, Any]:
    curves = results.curves
    fits = results.configs.groupby("curve")[["done", "failed", "pending"]].sum()
    last = results.configs[results.configs["done"] > 0].groupby("curve").tail(1)
    last = last.set_index("curve").reindex(curves.index)
    return {
        "curve": curves["label"],
        "slope": [number(value, ".3f") for value in curves["slope"]],
        "95% interval": [f"[{number(low, '.3f')}, {number(high, '.3f')}]" if low <= high else ""
                         for low, high in zip(curves["slope_low"], curves["slope_high"])],
        "theory": [number(-value, ".3f") for value in curves["rate_exponent"]],
        "largest n": map(count, last["n"]),
        "risk there (s.e.)": map(with_error, last["risk_mean"], last["risk_se"]),
        **{word: map(count, fits[word]) for word in fits if fits[word].any()},
    }


def risk_columns(results: Results) -> dict[str, Any]:
    configs = results.long("configs")
    return {
        "curve": configs["label"],
        "n": map(count, configs["n"]),
        "mean risk (s.e.)": map(with_error, configs["risk_mean"], configs["risk_se"]),
        "median": map(number, configs["risk_median"]),
        "minus sparse (s.e.)": map(with_error, configs["difference_mean"],
                                   configs["difference_se"]),
        "non-zeros": map(count, configs["nonzeros_mean"].where(configs["nonzeros_mean"] > 0)),
        **{word: map(count, configs[word]) for word in ("done", "failed", "pending")
           if configs[word].any()},
    }


def construction_columns(results: Results) -> dict[str, Any]:
    fits = results.long("fits")
    return {
        "curve": fits["label"],
        "status": fits["status"].astype(str) if (fits["status"] != "done").any() else [""],
        **{title: map(count, fits[name]) for title, name in (
            ("M", "cells"), ("m", "precision"), ("depth", "depth"), ("non-zeros", "nonzeros"))},
        **{title: map(number, fits[name]) for title, name in (
            ("sup error", "sup_error"), ("upper bound", "sup_error_bound"),
            ("lower bound", "sup_error_lower_bound"))},
    }


def model_columns(results: Results) -> dict[str, Any]:
    facts = {**results.table_fit, **results.fits.iloc[0], "n": results.configs["n"].iloc[0]}
    rows = {
        "rows fitted": count(facts["n"]),
        "rows left out for a missing cell": count(facts["missing_rows"]),
        "rows left out as outliers": count(facts["outlier_rows"]),
        "rows held out for the errors": count(facts["held_out_rows"]),
        "training RMSE": number(facts["train_rmse"], "#.4g"),
        "held-out RMSE": number(facts["held_out_rmse"], "#.4g"),
        "held-out RMSE of the linear fit": number(facts["held_out_linear_rmse"], "#.4g"),
        "held-out RMSE of the constant fit": number(facts["held_out_constant_rmse"], "#.4g"),
        "non-zeros": count(facts["nonzeros"]),
        "depth": count(facts["depth"]),
        "inputs used": count(facts["inputs_used"]),
    }
    return {f"model of {facts['response']}": rows.keys(), "value": rows.values()}


def readable(results: Results, level: str | None = None) -> pd.DataFrame:
    """Rounded, as text. A sweep has slopes by `curves` and risks by `configs`."""
    if level not in (None, "curves", "configs"):
        raise Error(f"a table for reading has curves or configs, not {level}")
    if results.kind != "sweep":
        columns = (model_columns if results.kind == "table" else construction_columns)(results)
    elif level == "curves" or (level is None and results.configs["n"].nunique() > 1):
        columns = slope_columns(results)
    else:
        columns = risk_columns(results)
    filled = {title: list(cells) for title, cells in columns.items()}
    return pd.DataFrame({title: cells for title, cells in filled.items() if any(cells)})


def latex_text(text: str) -> str:
    escaped = "".join(LATEX.get(letter, letter if letter.isprintable() else " ") for letter in text)
    return re.sub(r"(?<=[ .])beta=", r"$\\beta$=", escaped).replace("--", "-{}-")


def latex_number(text: str) -> str:
    return "$" + re.sub(r"e(-?\d+)", r"{\\times}10^{\1}", text.replace("−", "-")).replace(
        " (", r"\;(") + "$" if re.search(r"\d", text) else text


def to_latex(results: Results, level: str | None = None) -> str:
    """A tabular for the booktabs package or, past a page, a longtable."""
    table = readable(results, level)
    long = len(table) > LONG_TABLE_ROWS
    environment = "longtable" if long else "tabular"
    first = table.iloc[:, 0]
    labels = np.where(first == first.shift(), "", first)
    rows = [" & ".join([latex_text(label), *map(latex_number, cells)]) + r" \\"
            for label, cells in zip(labels, table.iloc[:, 1:].to_numpy())]
    return "\n".join([
        f"% Needs \\usepackage{{booktabs{',longtable' * long}}}",
        f"\\begin{{{environment}}}{{l{'r' * (table.shape[1] - 1)}}}", r"\toprule",
        " & ".join(map(latex_text, table.columns)) + r" \\", r"\midrule" + r"\endhead" * long,
        *rows, r"\bottomrule", f"\\end{{{environment}}}", ""])
