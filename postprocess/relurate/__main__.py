"""python -m relurate: figures, reports and exports from a result file."""
import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

import h5py

from . import tables
from .errors import Error
from .results import LEVELS, Results, load

# Spelt out, so that only the commands that draw import matplotlib.
FIGURES = """kinds:
  risk           risk against n, with the theory's slope (the default for a sweep)
  bounds         the same, on a scale that holds the upper and lower bounds
  exponents      measured against theoretical exponents
  dimension      risk against d
  sparsity       risk against s
  compare        risk at the largest n, one line per target
  approximation  sup error against non-zeros (the default for constructions)
  fit            one fit over its target
  network        one network as a graph (the default for a table's model)"""


def write(pieces: Iterable[str], output: Path | None) -> list[Path]:
    data = (piece.encode(errors="replace") for piece in pieces)
    if output is None:
        sys.stdout.buffer.writelines(data)
        sys.stdout.flush()
        return []
    with output.open("wb") as stream:
        stream.writelines(data)
    return [output]


def figure(results: Results, options: argparse.Namespace) -> list[Path]:
    from .figures import KINDS, main_kind, save

    kind = options.kind or ("fit" if options.inputs or (
        options.fit is not None and results.kind != "table") else main_kind(results))
    choices = {}
    for name, kinds in (("fit", ("fit", "network")), ("inputs", ("fit",))):
        if getattr(options, name) is not None:
            if kind not in kinds:
                raise Error(f"--{name} goes with --kind {' or '.join(kinds)}")
            choices[name] = getattr(options, name)
    output = options.output or options.file.with_name(f"{options.file.stem}-{kind}.pdf")
    return save(KINDS[kind](results, **choices), output, options.dpi)


def report(results: Results, options: argparse.Namespace) -> list[Path]:
    from .report import to_html

    return write([to_html(results)], options.output or options.file.with_suffix(".html"))


def csv(results: Results, options: argparse.Namespace) -> list[Path]:
    return write(tables.csv_pieces(results, options.level), options.output)


def latex(results: Results, options: argparse.Namespace) -> list[Path]:
    return write([tables.to_latex(results, options.level)], options.output)


def onnx(results: Results, options: argparse.Namespace) -> list[Path]:
    proto = results.model(options.fit).to_onnx("float32" if options.float32 else "float64")
    output: Path = options.output or options.file.with_suffix(".onnx")
    output.write_bytes(proto.SerializeToString())
    return [output]


def condition(text: str) -> tuple[str, list[str]]:
    key, values = text.split("=", 1)
    # A formula or a name may itself hold a comma.
    return key.strip(), list(dict.fromkeys([values, *map(str.strip, values.split(","))]))


def numbers(text: str) -> list[int]:
    return [int(piece.strip().lstrip("x")) for piece in text.split(",")]


def resolution(text: str) -> float:
    if not 20 <= float(text) <= 2400:
        raise argparse.ArgumentTypeError("is from 20 to 2400")
    return float(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m relurate",
                                  description="Figures, reports and exports from a result file.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    added = {}
    for action, text, output in (
            (report, "write a self-contained HTML report", "FILE.html"),
            (figure, "draw a figure as PDF, PNG or SVG", "FILE-KIND.pdf"),
            (csv, "export a long-format table", "standard output"),
            (latex, "export a table for a paper", "standard output"),
            (onnx, "export a network", "FILE.onnx")):
        command = added[action.__name__] = commands.add_parser(
            action.__name__, help=text, description=text.capitalize()[0] + text[1:] + ".",
            formatter_class=argparse.RawDescriptionHelpFormatter)
        command.set_defaults(action=action)
        command.add_argument("file", type=Path, metavar="FILE.h5")
        command.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"default: {output}")
        command.add_argument("--where", type=condition, action="append", default=[],
                             metavar="KEY=A,B", help="keep only these values; may be repeated")

    added["figure"].epilog = FIGURES
    added["figure"].add_argument("--kind", metavar="KIND", help="see below",
                                 choices=[line.split()[0] for line in FIGURES.splitlines()[1:]])
    added["figure"].add_argument("--fit", type=int, metavar="I", help="default: a typical one")
    added["figure"].add_argument("--inputs", type=numbers, metavar="J[,K]",
                                 help="draw the fit over these inputs, numbered from 1")
    added["figure"].add_argument("--dpi", type=resolution, default=300, help="default: 300")
    added["csv"].add_argument("--level", choices=LEVELS, default="fits", help="default: fits")
    added["latex"].add_argument("--level", choices=LEVELS[1:],
                                help="default: curves, or configs if there is one n")
    added["onnx"].add_argument("--fit", type=int, metavar="I", help="needed if there are several")
    added["onnx"].add_argument("--float32", action="store_true",
                               help="single precision: faster, and good to about five digits")
    return top


def main() -> int:
    options = parser().parse_args()
    try:
        if options.output and options.output.is_file() and h5py.is_hdf5(options.output):
            raise Error(f"{options.output} is an HDF5 file, and is not overwritten")
        results = load(options.file)
        for key, values in options.where:
            results = results.where({key: values})
        for path in options.action(results, options):
            print(f"Wrote {path}", file=sys.stderr)
    except BrokenPipeError:
        return 1
    except (Error, OSError, ModuleNotFoundError) as cause:
        print(f"relurate: {cause}", file=sys.stderr)
        return 2 if isinstance(cause, Error) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
