import plotly.graph_objects as go

from stance_core.charts.style import ACCENT, GREY, error_bars, styled
from stance_core.evaluation.bootstrap import Difference


def gains_chart(gains: dict[str, Difference]) -> go.Figure:
    """What each network adds to the text, with its 90% interval. One that could be noise is hollow."""
    values, lows, highs = zip(*((gain.value, gain.low, gain.high) for gain in gains.values()), strict=True)
    dots = go.Scatter(
        x=values,
        y=list(gains),
        mode="markers",
        marker={"color": ACCENT, "size": 12, "line": {"color": ACCENT, "width": 2}},
        marker_symbol=["circle" if gain.beyond_noise else "circle-open" for gain in gains.values()],
        error_x=error_bars(values, lows, highs, ACCENT),
        hovertext=list(map(str, gains.values())),
        hoverinfo="text",
    )
    figure = go.Figure(dots).add_vline(0, line={"color": GREY, "width": 1})
    figure.update_xaxes(title="Macro-F1 gained over the text alone", tickformat="+.2f")
    return styled(figure.update_yaxes(range=[len(gains) - 0.5, -0.5]), 100 + 30 * len(gains))
