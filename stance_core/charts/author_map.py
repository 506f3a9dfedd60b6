import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.groups import group_colours
from stance_core.charts.style import literal, styled
from stance_core.network.names import UNKNOWN


def author_map_chart(authors: pd.DataFrame) -> go.Figure:
    """The rows of `Workspace.author_map`. Both axes have one scale, so that distances can be compared."""
    figure = go.Figure()
    for rank, (group, colour) in reversed(list(enumerate(group_colours(authors["group"]).items()))):
        members = authors[authors["group"] == group]
        figure.add_scatter(
            x=members["x"],
            y=members["y"],
            text=members["name"].map(literal),
            name=literal(group),
            legendrank=rank,
            mode="markers",
            marker={"color": colour, "size": 8 if len(authors) < 1000 else 5, "opacity": 0.8},
            marker_symbol="circle-open" if group == UNKNOWN else "circle",
            hovertemplate=f"%{{text}}<br>{literal(group)}<extra></extra>",
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")
    return styled(figure, 560).update_layout(showlegend=True)
