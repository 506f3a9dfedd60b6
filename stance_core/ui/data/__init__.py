"""The widgets of the Data page: one module per tab."""

from stance_core.ui.data.contents import show_contents, show_imports
from stance_core.ui.data.exports import export_data
from stance_core.ui.data.targets import edit_targets
from stance_core.ui.data.upload import import_files
from stance_core.ui.data.workspaces import manage_workspaces

__all__ = [
    "edit_targets",
    "export_data",
    "import_files",
    "manage_workspaces",
    "show_contents",
    "show_imports",
]
