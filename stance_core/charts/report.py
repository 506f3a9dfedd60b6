"""Paragraphs, tables and figures as one HTML page that needs nothing from outside."""

import base64
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

# By default Plotly offers a button that uploads the chart.
_CONFIG = {"displaylogo": False, "showSendToCloud": False, "displayModeBar": False, "responsive": True}


@dataclass(frozen=True)
class Section:
    heading: str
    parts: list[str | pd.DataFrame | go.Figure]


def render(title: str, byline: str, notices: list[str], sections: list[Section], csv: bytes) -> str:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    pages.tests["table"] = lambda part: isinstance(part, pd.DataFrame)
    pages.filters["drawn"] = lambda figure: figure.update_layout(template="plotly_white").to_html(
        _CONFIG, include_plotlyjs=False, full_html=False
    )
    pages.globals |= {"plotly": get_plotlyjs(), "data": base64.b64encode(csv).decode()}
    page = pages.get_template("report.html")
    return page.render(title=title, byline=byline, notices=notices, sections=sections)
