from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.style import SERIES_COLOURS, styled


def iterations_chart(iterations: Sequence[Mapping[str, object]]) -> go.Figure:
    """Each `run`'s `macro_f1` by `iteration`, with a star on the one that was `kept`."""
    figure = go.Figure()
    for colour, (name, run) in zip(SERIES_COLOURS, pd.DataFrame(iterations).groupby("run"), strict=False):
        figure.add_scatter(
            x=run["iteration"],
            y=run["macro_f1"],
            name=str(name).removeprefix("Data-Distillation-"),
            mode="lines+markers",
            line_color=colour,
            marker_symbol=["star" if kept else "circle" for kept in run["kept"]],
            marker_size=[16 if kept else 7 for kept in run["kept"]],
            marker_opacity=1,
            hovertemplate="Iteration %{x}: %{y:.3f}",
        )
    figure.update_xaxes(title="Iteration (0 is the first teacher)", dtick=1, zeroline=False)
    # A fixed margin, or differences in the fourth decimal would fill the chart.
    scores = pd.DataFrame(iterations)["macro_f1"]
    figure.update_yaxes(title="Macro-F1 on validation", range=[scores.min() - 0.03, scores.max() + 0.03])
    return styled(figure, 320)
