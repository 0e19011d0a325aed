"""What all figures share: type, colours, logarithmic axes and the handling of users' text."""
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from matplotlib import rc_context
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator

STYLE: Any = {
    "font.family": ["STIXGeneral", "DejaVu Sans"], "mathtext.fontset": "stix", "font.size": 9,
    "text.usetex": False, "text.parse_math": True, "figure.autolayout": False,
    "axes.titlesize": 9, "axes.titlepad": 4, "axes.labelsize": 10, "axes.linewidth": 0.6,
    "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
    "grid.color": "0.91", "grid.linewidth": 0.5,
    "xtick.labelsize": 8.5, "xtick.major.width": 0.6, "xtick.major.size": 3,
    "ytick.labelsize": 8.5, "ytick.major.width": 0.6, "ytick.major.size": 3,
    "xtick.minor.width": 0.4, "xtick.minor.size": 1.6,
    "ytick.minor.width": 0.4, "ytick.minor.size": 1.6,
    "lines.linewidth": 1.1, "lines.markersize": 3.6, "lines.markeredgewidth": 0.7,
    "legend.frameon": False, "legend.fontsize": 8.5, "legend.borderaxespad": 0,
    "legend.borderpad": 0, "legend.labelspacing": 0.35, "legend.columnspacing": 1.4,
    "legend.handletextpad": 0.5,
    "pdf.fonttype": 42, "ps.fonttype": 42,  # Journals refuse Type 3 fonts.
}
# After Okabe and Ito: told apart with any colour vision. The markers do the same in grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#777777")
MARKERS = "osD^vPX*"
GREY = "0.35"
CHARACTERS_PER_INCH = 17
# Until users' text has been escaped, control characters stand for mathematics and for the blanks
# at which no line breaks.
SYMBOLS = {name: chr(14 + i) for i, name in enumerate([*"nmqdtsLNFK", "beta"])}
TIE = "\0"
SUBSCRIPTS: dict[str, Any] = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
TYPESET: dict[str, Any] = {
    **{mark: f"${name}$" for name, mark in SYMBOLS.items()},
    **{mark: f"$_{digit}$" for digit, mark in SUBSCRIPTS.items()},
    SYMBOLS["beta"]: r"$\beta$", TIE: " ", "$": r"\$",
}

Function = TypeVar("Function", bound=Callable[..., Any])


def styled(function: Function) -> Function:
    """Applies STYLE for the call, and leaves the user's own settings alone."""
    return cast(Function, rc_context(STYLE)(function))


def shortened(text: str, width: int) -> str:
    """Labels tend to differ at their ends, so the middle goes."""
    return text if len(text) <= width else text[:width // 2] + "…" + text[1 - width // 2:]


def literal(text: str, inches: float = 7.0, lines: int = 1) -> str:
    """Wraps text to a width, and keeps matplotlib from reading mathematics into it."""
    printable = "".join(letter if letter.isprintable() or letter in TYPESET else " "
                        for letter in text)
    width = int(inches * CHARACTERS_PER_INCH)
    wrapped = textwrap.wrap(printable, width) if lines > 1 else [printable]
    if len(wrapped) > lines or len(printable) > width * lines:
        wrapped[lines - 1:] = [shortened(" ".join(wrapped[lines - 1:]), width)]
    return "\n".join(wrapped).translate(str.maketrans(TYPESET))


def signed(value: float, digits: int = 2) -> str:
    return f"{value:.{digits}f}".replace("-", "−")


def power(value: float, digits: int = 2) -> str:
    """In mathtext."""
    if 1e-4 <= value < 1e5:
        return f"{float(f'{value:.{digits}g}'):g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}{{\times}}"
    return rf"${factor}10^{{{int(exponent)}}}$"


def positive(values: Any) -> Any:
    """NaN in place of what a logarithmic axis cannot show."""
    values = np.asarray(values, dtype=float)
    return np.where((values > 0) & np.isfinite(values), values, np.nan)


def log_range(values: Any) -> tuple[float, float]:
    """Limits with a margin around the values."""
    logs = np.log10(positive(values))
    logs = logs[~np.isnan(logs)]
    if logs.size == 0:
        return 0.1, 1.0
    margin = max(0.05 * float(np.ptp(logs)), 0.04)
    return 10 ** max(logs.min() - margin, -307), 10 ** min(logs.max() + margin, 307)


def log_axis(axes: Any, name: str, limits: tuple[float, float], most: int) -> None:
    """Labels up to `most` round values; matplotlib's own choice fails on short ranges."""
    low, high = limits
    axes.set(**{f"{name}scale": "log", f"{name}lim": limits})
    decades = np.arange(np.floor(np.log10(low)), np.floor(np.log10(high)) + 1)

    def inside(ticks: Any) -> Any:
        return ticks[(ticks >= low) & (ticks <= high)]

    def multiples(*factors: int) -> Any:
        return inside(np.outer(10 ** decades, factors).ravel())

    stride = -(-len(multiples(1)) // most) or 1
    choices = multiples(1, 2, 5), multiples(1, 3), inside(10 ** decades[decades % stride == 0])
    if name == "x" and high > 2e4:
        most = min(most, 6)  # The labels are wide.
    ticks = next(ticks for ticks in choices if len(ticks) <= most or ticks is choices[-1])
    if len(ticks) < 2:
        ticks = inside(np.asarray(MaxNLocator(most, steps=[1, 2, 5]).tick_values(low, high)))
    axis = getattr(axes, f"{name}axis")
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FuncFormatter(lambda value, _: power(value, 4)))
    axis.set_minor_locator(FixedLocator(
        multiples(*range(1, 10)) if most > 5 and len(decades) <= 6 else []))
    axis.set_minor_formatter(FuncFormatter(lambda value, _: ""))
