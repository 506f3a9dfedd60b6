import html
import re

import numpy as np
import pandas as pd
import pytest

from tests.support.opinions import sampled, simulate, store


@pytest.fixture
def study(workspace):
    """Four weeks from Monday 2 March: opinion reverses on the 9th, and the third week has no posts."""
    posts = simulate(np.repeat([0.5, -0.5, np.nan, -0.5], 7), per_day=40)
    store(workspace, sampled(posts, 300), region=np.where(posts["key"] % 2, "north", "<b>south"))
    workspace.set_events(
        pd.DataFrame({"date": ["2020-03-09", "2020-03-25"], "title": ["Curfew", "Fines <i>"]})
    )
    return workspace


def lines(figure):
    return [trace for trace in figure.data if trace.type == "scatter" and trace.customdata is not None]


def written(figure):
    return " ".join(note.text for note in figure.layout.annotations).replace("<br>", " ")


def test_a_week_is_drawn_at_its_middle_and_a_gap_covers_its_days(study):
    figure = study.timeline_chart("curfew", period="week")
    assert pd.DatetimeIndex(lines(figure)[0].x).day.tolist() == [5, 12, 19, 26]
    (gap,) = (shape for shape in figure.layout.shapes if shape.type == "rect")
    assert (str(gap.x0), str(gap.x1)) == ("2020-03-15 12:00:00", "2020-03-22 12:00:00")
    assert pd.DatetimeIndex(lines(study.timeline_chart("curfew", period="month"))[0].x).day.tolist() == [16]


def test_the_image_and_the_hover_name_smoothing_and_the_image_names_the_time_zone(study):
    study.set_time_zone("Europe/Paris")
    smooth, plain = study.timeline_chart("curfew", smooth=3), study.timeline_chart("curfew")
    assert "Smoothed over 3 days" in written(smooth)
    assert "smoothed over 3 days" in lines(smooth)[0].text[0]
    assert "moothed" not in written(plain) + lines(plain)[0].text[0]
    for figure in (plain, study.timeline_chart("curfew", "shares", period="all")):
        assert "Time zone: Europe/Paris" in written(figure)


def test_groups_are_panels_with_one_scale(study):
    figure = study.timeline_chart("curfew", split="region")
    first, second = (figure.layout[trace.yaxis.replace("y", "yaxis")] for trace in lines(figure))
    assert first.range == second.range
    assert second.domain[1] < first.domain[0]
    nets = study.timeline("curfew", split="region").groupby("series", sort=False)["net"]
    for trace, (_, net) in zip(lines(figure), nets, strict=True):
        assert np.allclose(trace.y, net, equal_nan=True)


def test_the_report_starts_with_the_findings_lists_each_event_once_and_follows_the_dates(study):
    options = {"split": "region", "end": "2020-03-15"}
    page = study.services.reports.report_html("curfew", **options)
    body = re.sub(r"<script.*?</script>", "", page.split("<body>")[1], flags=re.S)
    top, rest = html.unescape(body).split("Opinion over time</h2>")
    assert all(finding["text"] in top for finding in study.findings("curfew", **options))
    assert "560 posts, 2 to 15 March 2020" in top
    assert "840" not in rest
    assert (rest.count("Curfew"), rest.count("Fines")) == (1, 0)
    assert set(re.findall(r'href="#(\w+)"', body)) <= set(re.findall(r'<h2 id="(\w+)"', body))
    assert "&lt;b&gt;south" in body
