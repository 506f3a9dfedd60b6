from stance_core.ui.experiments.ablation import show_ablation
from stance_core.ui.experiments.confusion import show_confusion, show_only_right
from stance_core.ui.experiments.scores import show_scores, show_shots
from stance_core.ui.experiments.setup import new_experiment
from stance_core.ui.experiments.stored import choose_results, show_runs
from stance_core.ui.frame import open_page, show_tabs

workspace = open_page(
    "Experiments",
    "See what carries over from one target to another, what each channel adds, and how many labels it takes.",
)
new_experiment(workspace)
results = choose_results(workspace)
views = {
    "Scores": show_scores,
    "Confusion": show_confusion,
    "Ablation": show_ablation,
    "Shots": show_shots,
    "Only one right": show_only_right,
    "Runs": show_runs,
}
show_tabs(views, workspace, results)
