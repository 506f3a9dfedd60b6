import streamlit as st

from stance_core.ui.context import choose_target
from stance_core.ui.frame import open_page
from stance_core.ui.label.desk import label_posts
from stance_core.ui.label.guidelines import choose_coder, edit_guidelines
from stance_core.ui.label.model import show_progress
from stance_core.ui.label.review import show_coders, show_suspects

workspace = open_page(
    "Label", "Label the posts that teach the model most, mixed with random ones that keep its scores honest."
)
target, coder = choose_target(workspace), choose_coder()

posts, curve, coders, doubts = st.tabs(
    ["Posts", "Learning curve", "Coders", "Doubtful labels"], on_change="rerun"
)
if posts.open:
    desk, side = posts.columns([2, 1], gap="medium")
    with desk:
        label_posts(workspace, target, coder)
    with side:
        edit_guidelines(workspace, target)
elif curve.open:
    with curve:
        show_progress(workspace, target)
elif coders.open:
    with coders:
        show_coders(workspace, target, coder)
else:
    with doubts:
        show_suspects(workspace, target, coder)
