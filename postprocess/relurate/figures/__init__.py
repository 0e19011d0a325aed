"""Figures for a paper. Each function returns its pages: one Figure, unless the sweep is huge."""
import os
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from ..errors import Error
from ..results import Results
from .dots import compare, exponents
from .graph import network
from .risks import approximation, bounds, dimension, risk, sparsity
from .style import styled
from .surface import fit

__all__ = ["KINDS", "approximation", "bounds", "compare", "dimension", "exponents", "fit",
           "main_kind", "network", "risk", "save", "sparsity"]

KINDS: dict[str, Callable[..., list[Figure]]] = {
    "risk": risk, "bounds": bounds, "exponents": exponents, "dimension": dimension,
    "sparsity": sparsity, "compare": compare, "approximation": approximation, "fit": fit,
    "network": network,
}


def main_kind(results: Results) -> str:
    """The figure that the file was made for."""
    if results.kind != "sweep":
        return "approximation" if len(results.fits) > 1 else "network"
    if results.configs["n"].nunique() > 1:
        return "risk"
    for kind, key in (("sparsity", "network.sparsity"), ("dimension", "d")):
        if key in results.settings and results.settings.groupby("target")[key].nunique().max() > 2:
            return kind
    return "compare"


@styled
def save(pages: list[Figure], path: str | os.PathLike[str], dpi: float = 300) -> list[Path]:
    """Returns the files written. A PDF holds all pages; otherwise the second is NAME-2."""
    path = Path(path)
    if path.suffix.lower() not in (".pdf", ".png", ".svg"):
        raise Error(f"{path}: a figure's name ends in .pdf, .png or .svg")
    if path.suffix.lower() == ".pdf":
        from matplotlib.backends.backend_pdf import PdfPages

        with PdfPages(path, metadata={"CreationDate": None}) as document:
            for page in pages:
                document.savefig(page, dpi=dpi)
        return [path]
    paths = [path] + [path.with_stem(f"{path.stem}-{i}") for i in range(2, len(pages) + 1)]
    for page, name in zip(pages, paths):
        page.savefig(name, dpi=dpi)
    return paths
