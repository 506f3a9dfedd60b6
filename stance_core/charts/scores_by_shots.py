import plotly.graph_objects as go

from stance_core.charts.style import SERIES_COLOURS, literal, styled
from stance_core.evaluation.tables import Table, measure_name


def scores_by_shots_chart(table: Table, pair: str) -> go.Figure:
    """A line per model, with the standard deviation over seeds. Dashes follow once colours run out."""
    figure, chosen = go.Figure(), table.cells[table.cells["pair"] == pair]
    for number, (model, unordered) in enumerate(chosen.groupby("model", sort=False)):
        cells, (lap, colour) = unordered.sort_values("shots"), divmod(number, len(SERIES_COLOURS))
        figure.add_scatter(
            name=literal(model),
            x=cells["shots"],
            y=cells["mean"],
            error_y={"array": cells["sd"], "thickness": 1},
            customdata=cells[["seeds", "n"]],
            mode="lines+markers",
            line={"color": SERIES_COLOURS[colour], "dash": ("solid", "dash", "dot")[lap % 3]},
            hovertemplate="%{y:.3f} at %{x} shots, over %{customdata[0]} seeds, n = %{customdata[1]:,}",
        )
    figure.update_xaxes(title="Shots (labels of the destination)", tickvals=sorted(set(chosen["shots"])))
    figure.update_yaxes(title=measure_name(table.measure))
    return styled(figure, 420).update_layout(showlegend=True)
