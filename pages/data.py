from stance_core.ui import data
from stance_core.ui.frame import open_page, show_tabs

workspace = open_page("Data", "Bring in posts, networks and policy dates, and say what the posts are about.")
data.show_contents(workspace)

sections = {
    "Import": data.import_files,
    "Imported": data.show_imports,
    "Targets": data.edit_targets,
    "Export": data.export_data,
    "Workspaces": data.manage_workspaces,
}
show_tabs(sections, workspace, key="data tab")
