from stance_core.ui.context import cached, choose_target, require_posts
from stance_core.ui.frame import open_page, show_tabs
from stance_core.ui.models.annotators import annotators_panel
from stance_core.ui.models.distillation import distillation_panel
from stance_core.ui.models.predictions import browse_predictions, try_a_post
from stance_core.ui.models.quality import show_quality
from stance_core.ui.models.training import scoring_panel, training_form

workspace = open_page(
    "Models", "Train a model with few labels or none, see how good it is, and read its predictions."
)
target = choose_target(workspace)
require_posts(workspace, target)
card = cached(workspace.model_card, target.name)

training_form(workspace, target, card)
if card:
    scoring_panel(workspace, target, card)
views = {
    "Quality": show_quality,
    "Predictions": browse_predictions,
    "Annotators": annotators_panel,
    "Distill": distillation_panel,
    "Try a post": try_a_post,
}
show_tabs(
    views if card else {name: views[name] for name in ("Quality", "Annotators", "Distill")}, workspace, target
)
