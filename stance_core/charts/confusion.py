from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from stance_core.charts.style import ACCENT, STANCE_COLOURS, styled, translucent


def confusion_chart(matrix: ArrayLike, classes: Sequence[str], height: int = 300) -> go.Figure:
    """Counts, shaded by their share of the label's row. A point's y is the label and x the prediction."""
    counts = np.asarray(matrix)
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    rows = [
        go.Heatmap(
            z=np.where((np.array(classes) == stance)[:, None], shares, np.nan),
            colorscale=[translucent(STANCE_COLOURS[stance], opacity) for opacity in (0.06, 0.55)],
        ).update(x=classes, y=classes, zmin=0, zmax=1, showscale=False, xgap=2, ygap=2, hoverinfo="skip")
        for stance in classes
    ]
    # Heatmap cells cannot be selected, so the numbers sit on invisible markers that can.
    numbers = go.Scatter(
        x=np.tile(classes, len(classes)),
        y=np.repeat(classes, len(classes)),
        text=[f"{count:,}" for count in counts.ravel()],
        customdata=shares.ravel(),
        mode="markers+text",
        marker={"size": 50, "symbol": "square", "color": translucent(ACCENT, 0)},
        textfont={"size": 15, "weight": 600},
        selected={"marker": {"color": ACCENT}, "textfont": {"color": "white"}},
        hovertemplate="Labelled %{y}, predicted %{x}: %{text} (%{customdata:.0%})<extra></extra>",
    )
    edges = [-0.5, len(classes) - 0.5]
    figure = go.Figure([*rows, numbers])
    figure.update_xaxes(title="Predicted", range=edges, showgrid=False, fixedrange=True)
    figure.update_yaxes(title="Label", range=edges[::-1], showgrid=False, fixedrange=True)
    return styled(figure, height).update_layout(showlegend=False)
