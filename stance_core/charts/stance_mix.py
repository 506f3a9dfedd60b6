import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.style import STANCE_COLOURS, STANCE_INKS, literal, styled


def stance_mix_chart(counts: pd.DataFrame) -> go.Figure:
    """A bar for each row of `counts`, split by its favor, against and none."""
    sizes = counts[list(STANCE_COLOURS)].sum(axis=1)
    names, totals = [f"{literal(name)} (n = {size:,})" for name, size in sizes.items()], sizes.clip(lower=1)
    bars = [
        go.Bar(
            x=counts[stance] / totals,
            y=names,
            customdata=counts[stance],
            name=stance,
            orientation="h",
            marker_color=colour,
            text=[f"{share:.0%}" if share >= 0.05 else "" for share in counts[stance] / totals],
            textposition="inside",
            insidetextanchor="middle",
            textfont_color=STANCE_INKS[stance],
            hovertemplate=f"%{{y}}: %{{customdata:,}} {stance} (%{{x:.0%}})<extra></extra>",
        )
        for stance, colour in STANCE_COLOURS.items()
    ]
    figure = go.Figure(bars).update_xaxes(visible=False, range=[0, 1]).update_yaxes(autorange="reversed")
    return styled(figure, 50 + 34 * len(counts)).update_layout(barmode="stack", legend_traceorder="normal")
