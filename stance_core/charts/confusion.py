from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from stance_core.charts.style import ACCENT, styled, translucent


def confusion_chart(matrix: ArrayLike, classes: Sequence[str], height: int = 300) -> go.Figure:
    """Counts, shaded by their share of the true class. A point's y is the label and x the prediction."""
    counts = np.asarray(matrix)
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    shades = [[0, translucent(ACCENT, 0.04)], [1, translucent(ACCENT, 0.75)]]
    cells = go.Heatmap(
        z=shares, x=classes, y=classes, zmin=0, zmax=1, colorscale=shades, showscale=False, xgap=2, ygap=2
    ).update(hoverinfo="skip")
    # Heatmap cells cannot be selected, so the numbers sit on invisible markers that can.
    numbers = go.Scatter(
        x=np.tile(classes, len(classes)),
        y=np.repeat(classes, len(classes)),
        text=[f"{count:,}" for count in counts.ravel()],
        customdata=shares.ravel(),
        mode="markers+text",
        marker={"size": 50, "symbol": "square", "color": translucent(ACCENT, 0)},
        textfont={"size": 15},
        hovertemplate="Labelled %{y}, predicted %{x}: %{text} (%{customdata:.0%})<extra></extra>",
    )
    edges = [-0.5, len(classes) - 0.5]
    figure = go.Figure([cells, numbers])
    figure.update_xaxes(title="Predicted", range=edges, showgrid=False, fixedrange=True)
    figure.update_yaxes(title="Label", range=edges[::-1], showgrid=False, fixedrange=True)
    return styled(figure, height).update_layout(showlegend=False)
