from stance_core.ui.context import choose_target, require_posts
from stance_core.ui.frame import open_page, show_tabs
from stance_core.ui.label.guidelines import choose_coder
from stance_core.ui.label.model import show_progress
from stance_core.ui.label.review import show_coders, show_suspects
from stance_core.ui.label.session import label_posts

workspace = open_page(
    "Label", "Label the posts that teach the model most, mixed with random ones that keep its scores honest."
)
target, coder = choose_target(workspace), choose_coder()
require_posts(workspace, target)

views = {
    "Posts": lambda: label_posts(workspace, target, coder),
    "Learning curve": lambda: show_progress(workspace, target),
    "Coders": lambda: show_coders(workspace, target, coder),
    "Doubtful labels": lambda: show_suspects(workspace, target, coder),
}
show_tabs(views)
