"""Findings, paragraphs, tables and figures as one HTML page that needs nothing from outside."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import jinja2
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

# A figure is not redrawn for printing, so it has one width, which fits A4 and Letter.
WIDTH = 690
# By default Plotly offers a button that uploads the chart.
_CONFIG = {"displaylogo": False, "showSendToCloud": False, "displayModeBar": False}


class Note(str):
    """A paragraph in small print."""


class Subheading(str):
    """A heading within a section."""


Part: TypeAlias = str | pd.DataFrame | go.Figure


@dataclass(frozen=True)
class Section:
    anchor: str
    heading: str
    parts: list[Part]


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    notices: list[str]
    findings: dict[str, list[tuple[str, str]]]
    """By target: each sentence, and the anchor of the section with its evidence."""
    sections: list[Section]
    """Those without parts are left out."""
    appendix: list[Section]
    csv: bytes = field(repr=False)

    def html(self) -> str:
        pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
        pages.filters |= {"drawn": _drawn, "kind": lambda part: type(part).__name__}
        headings = {section.anchor: section.heading for section in self.sections + self.appendix}
        return pages.get_template("report.html").render(
            vars(self), headings=headings, plotly=get_plotlyjs(), data=base64.b64encode(self.csv).decode()
        )


def _drawn(figure: go.Figure) -> str:
    figure.update_layout(template="plotly_white", width=WIDTH, font_family="system-ui, sans-serif")
    return figure.to_html(_CONFIG, include_plotlyjs=False, full_html=False)
