"""Stance Monitor: `streamlit run app.py`."""

import streamlit as st

from stance_core.ui.frame import friendly_errors

PAGES = {
    "timeline": "show_chart",
    "data": "database",
    "label": "label",
    "models": "model_training",
    "experiments": "science",
    "network": "hub",
}

st.set_page_config(page_title="Stance Monitor", layout="wide")
page = st.navigation(
    [
        st.Page(f"pages/{name}.py", title=name.title(), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
)
with friendly_errors():
    page.run()
