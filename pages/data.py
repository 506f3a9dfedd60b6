from stance_core.ui.frame import open_page

workspace = open_page("Data", "")
