"""What the figures and the report show."""
import base64
import dataclasses
import io
import itertools
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread
from matplotlib.text import Text

from relurate import Error, figures, load, report
from relurate.figures.panels import arrange


def texts(figure):
    """As they are printed, after checking that none leaves the page."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    own = [*figure.texts, *(axes.title for axes in figure.axes),
           *(text for part in figure.legends for text in part.get_texts())]
    for text in own:
        box = text.get_window_extent(canvas.get_renderer())
        assert figure.bbox.padded(1).contains(*box.min) and figure.bbox.padded(1).contains(*box.max)
    source = "\n".join(text.get_text() for text in figure.findobj(Text))
    return re.sub(r"\\(\$)|\$", r"\1", source)


def lines(figure, marked):
    return [line for axes in figure.axes for line in axes.lines
            if (line.get_marker() not in ("", "None")) == marked]


def grid(results, **axes):
    """The file's first curve, repeated for every combination of the settings."""
    stated = [[f"{key}={value}" for key, value in zip(axes, values)]
              for values in itertools.product(*axes.values())]
    curves = results.curves.iloc[[0] * len(stated)].reset_index(drop=True).assign(
        label=[" ".join(["rough", *each]) for each in stated], axes=list(map("\n".join, stated)))
    first = results.configs[results.configs["curve"] == 0]
    configs = pd.concat([first.assign(curve=i) for i in curves.index], ignore_index=True)
    return dataclasses.replace(results, curves=curves.rename_axis("curve").assign(baseline=-1),
                               configs=configs.rename_axis("config"))


def test_risk_shows_the_stored_means_and_the_theorys_slope(files):
    results = load(files["sweep"])
    [figure] = figures.risk(results)
    assert {(axes.get_xscale(), axes.get_yscale()) for axes in figure.axes} == {("log", "log")}
    drawn = np.concatenate([line.get_xydata() for line in lines(figure, True)])
    np.testing.assert_array_equal(drawn, results.configs[["n", "risk_mean"]])
    x, y = np.log(lines(figure, False)[0].get_data())
    assert np.diff(y) / np.diff(x) == pytest.approx(-2 / 3)
    assert f"slope {results.curves['slope'][0]:.2f}".replace("-", "−") in texts(figure)
    assert "Not drawn: upper bound (vacuous)" in texts(figure)


def test_bounds_are_within_the_axes(files):
    results = load(files["sweep"]).where(curve=0)
    [figure] = figures.bounds(results)
    low, high = figure.axes[0].get_ylim()
    drawn = [list(line.get_ydata()) for line in lines(figure, False)]
    for name in ("upper_bound", "lower_bound"):
        assert list(results.configs[name]) in drawn
        assert results.configs[name].between(low, high).all()


@pytest.mark.parametrize("kind, name, columns", [
    ("sweep", "dimension", ["d", "risk_mean"]), ("box", "sparsity", ["sparsity", "risk_mean"]),
    ("construct", "approximation", ["nonzeros", "sup_error"]),
])
def test_a_chart_shows_every_configuration(files, kind, name, columns):
    results = load(files[kind])
    [figure] = figures.KINDS[name](results)
    expected = results.long("fits" if kind == "construct" else "configs")[columns]
    assert ({tuple(point) for line in lines(figure, True) for point in line.get_xydata()}
            == set(expected.itertuples(index=False, name=None)))


def test_exponents_are_the_negated_slopes(files):
    results = load(files["sweep"])
    [figure] = figures.exponents(results)
    assert [line.get_ydata()[0] for line in lines(figure, True)] == list(-results.curves["slope"])


def test_one_n_gives_a_comparison(files):
    results = load(files["sweep"]).where(n=40)
    assert figures.main_kind(results) == "compare"
    [figure] = figures.compare(results)
    drawn = [line.get_xdata()[0] for line in lines(figure, True)]
    assert drawn == list(results.configs["risk_mean"])
    assert "d = 2" in texts(figure)


def test_long_labels_leave_room_for_the_comparison(files):
    results = grid(load(files["sweep"]), law=["a" * 60, "b" * 60])
    [figure] = figures.compare(results)
    assert figure.axes[0].get_position().width * figure.get_figwidth() > 2.5


def test_failed_and_pending_fits_are_counted(files):
    results = load(files["unfinished"])
    results.configs.loc[0, ["failed", "pending"]] = 1, 0
    shown = texts(figures.risk(results)[0])
    assert "1 failed and 9 pending of 16 fits" in shown
    assert "some fits failed" in shown and "some fits pending" in shown


def test_a_hundred_curves_share_one_legible_page(files):
    results = grid(load(files["sweep"]), d=[5, 20], t=range(1, 6), q=[0, 1], beta=range(1, 6))
    [figure] = figures.risk(results)
    assert len(lines(figure, True)) == 100 and figure.get_figheight() < 9.5
    for axes in figure.axes:
        looks = [(line.get_color(), line.get_marker()) for line in axes.lines if line.get_marker()]
        assert len(set(looks)) == len(looks) <= 8
    assert "d = 20, t = 5, q = 1" in texts(figure)


def test_an_arrangement_names_every_curve_once():
    random = np.random.default_rng(1)
    for _ in range(20):
        keys = random.choice(["target", "d", "beta", "estimator", "noise.sd"], 3, replace=False)
        settings = pd.DataFrame({key: random.integers(random.choice([1, 3, 30]), size=40)
                                 for key in keys}).astype(str).drop_duplicates()
        panels = arrange(settings, settings).panels
        assert all(len(panel.series) <= 8 for panel in panels)
        assert len({(panel.title, series.label) for panel in panels
                    for series in panel.series}) == len(settings)


def test_a_fit_is_drawn_over_its_target(files):
    results = load(files["sweep"])
    [figure] = figures.fit(results, 2)
    points, target, fitted = figure.axes[0].lines
    assert len(points.get_xdata()) == 80
    np.testing.assert_allclose(fitted.get_ydata(), results.model(2)(fitted.get_xdata()))
    assert np.mean((fitted.get_ydata() - target.get_ydata()) ** 2) == pytest.approx(
        results.fits["risk"][2])
    assert "fit − target" in texts(figures.fit(load(files["box"]))[0])


def test_the_graph_has_an_edge_for_every_weight(files):
    results = load(files["sweep"])
    [figure] = figures.network(results, 11)
    edges = sum(len(part.get_segments()) for part in figure.axes[0].collections
                if hasattr(part, "get_segments"))
    assert edges == (results.model(11).network.column >= 0).sum()


def test_the_graph_names_each_variable_once(files):
    shown = texts(figures.network(load(files["table"]))[0]).splitlines()
    assert [shown.count(name) for name in ("size", "_age $a$", "soil = sand")] == [1, 1, 1]


def test_a_name_stays_text_in_a_legend(files):
    results = grid(load(files["sweep"]), d=[1, 2])
    names = [files.awkward, r"_first $\frac$"]
    results.curves[["label", "target"]] = np.transpose([names, names])
    shown = texts(figures.risk(results)[0])  # Read as mathematics, either would fail to draw.
    assert all(name in shown for name in names)


@pytest.mark.parametrize("kind, name, message", [
    ("table", "risk", "needs a file of kind sweep"), ("sweep", "sparsity", "no curves differ"),
    ("box", "exponents", "no curve has"), ("box", "bounds", "no bounds"),
    ("table", "fit", "only the fits of a sweep"),
])
def test_a_figure_that_does_not_apply_says_why(files, kind, name, message):
    with pytest.raises(Error, match=message):
        figures.KINDS[name](load(files[kind]))


def test_pages_go_in_one_pdf_or_in_several_images(files, tmp_path):
    pages = figures.risk(load(files["sweep"]).where(curve=0)) * 2
    figures.save(pages, tmp_path / "a.png", dpi=30)
    assert {path.name for path in tmp_path.iterdir()} == {"a.png", "a-2.png"}
    [path] = figures.save(pages, tmp_path / "a.pdf")
    assert b"/Count 2" in path.read_bytes() and b"/Type3" not in path.read_bytes()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("kind, images", [("box", 4), ("table", 1), ("block", 1)])
def test_the_report_stands_alone_and_keeps_a_name_as_text(files, kind, images):
    page = Page(report.to_html(load(files[kind])))
    assert "b" not in page.tags and (files.awkward in page.text) == (kind != "block")
    assert len(page.sources) >= images
    for source in page.sources:
        data = base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True)
        assert imread(io.BytesIO(data)).std() > 0
