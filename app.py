"""Stance Monitor: `streamlit run app.py`."""

import streamlit as st

from stance_core.locations import APP_ROOT
from stance_core.ui.failures import friendly_errors

PAGES = {
    "timeline": "show_chart",
    "data": "database",
    "label": "label",
    "models": "model_training",
    "experiments": "science",
    "network": "hub",
}

# Without an icon of our own, the browser would fetch each page's from an outside font service.
st.set_page_config("Stance Monitor", str(APP_ROOT / ".streamlit" / "icon.svg"), layout="wide")
page = st.navigation(
    [
        st.Page(f"pages/{name}.py", title=name.title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
)
with friendly_errors():
    page.run()
