import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.style import ACCENT, GREY, error_bars, styled


def homophily_chart(rows: pd.DataFrame) -> go.Figure:
    """The rows of `Workspace.homophily`: the share of ties that agree, beside what shuffling gives."""
    names = rows["relation"] + ", " + rows["kind"]
    shuffled = go.Scatter(
        x=rows["shuffled"],
        y=names,
        name="With stances shuffled (90% range)",
        marker={"color": GREY, "size": 8},
        error_x=error_bars(rows["shuffled"], rows["shuffled_low"], rows["shuffled_high"], GREY),
    )
    observed = go.Scatter(x=rows["agree"], y=names, name="Observed", marker={"color": ACCENT, "size": 13})
    figure = go.Figure([shuffled, observed]).update_traces(mode="markers", hovertemplate="%{y}: %{x:.1%}")
    least = min(0.4, rows[["agree", "shuffled_low"]].min(axis=None) - 0.03)
    figure.update_xaxes(
        title="Ties that join two authors on the same side", tickformat=".0%", range=[least, 1.02]
    )
    return styled(figure.update_yaxes(range=[len(rows) - 0.5, -0.5]), 110 + 38 * len(rows))
