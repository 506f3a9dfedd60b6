import plotly.graph_objects as go

from stance_core.charts.style import GREY, SERIES_COLOURS, literal, styled
from stance_core.evaluation.tables import AVERAGE, Table, measure_name


def scores_by_pair_chart(table: Table) -> go.Figure:
    """For one number of shots: a bar per model and pair, with the standard deviation over seeds."""
    figure = go.Figure()
    for number, (model, cells) in enumerate(table.cells.groupby("model", sort=False)):
        figure.add_bar(
            name=literal(model),
            x=[_label(pair) for pair in cells["pair"]],
            y=cells["mean"],
            error_y={"array": cells["sd"], "color": GREY, "thickness": 1.2},
            customdata=cells[["seeds", "n"]],
            marker_color=SERIES_COLOURS[number % len(SERIES_COLOURS)],
            hovertemplate="%{y:.3f} over %{customdata[0]} seeds, n = %{customdata[1]:,}",
        )
    pairs = sorted(table.cells["pair"].unique(), key=lambda pair: pair != AVERAGE)
    figure.update_xaxes(type="category", categoryarray=[_label(pair) for pair in pairs])
    figure.update_yaxes(title=measure_name(table.measure), range=[0, 1])
    return styled(figure).update_layout(showlegend=True)


def _label(pair: str) -> str:
    return literal(pair).replace(" → ", "<br>→ ")
