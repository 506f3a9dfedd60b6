import streamlit as st

from stance_core.ui import data
from stance_core.ui.frame import open_page

workspace = open_page("Data", "Bring in posts, networks and policy dates, and say what the posts are about.")
data.show_contents(workspace)

sections = {
    "Import": data.import_files,
    "Imported": data.show_imports,
    "Targets": data.edit_targets,
    "Export": data.export_data,
    "Workspaces": data.manage_workspaces,
}
for tab, show in zip(
    st.tabs(list(sections), key="data tab", on_change="rerun"), sections.values(), strict=True
):
    if tab.open:
        with tab:
            show(workspace)
