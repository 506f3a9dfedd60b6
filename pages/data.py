from stance_core.ui.data.contents import show_contents, show_imports
from stance_core.ui.data.exports import export_data
from stance_core.ui.data.targets import edit_targets
from stance_core.ui.data.upload import import_files
from stance_core.ui.data.workspaces import manage_workspaces
from stance_core.ui.frame import open_page, show_tabs

workspace = open_page("Data", "Bring in posts, networks and policy dates, and say what the posts are about.")
show_contents(workspace)
views = {
    "Import": import_files,
    "Imported": show_imports,
    "Targets": edit_targets,
    "Export": export_data,
    "Workspaces": manage_workspaces,
}
show_tabs(views, workspace)
