"""The timeline's verbs, together."""

from stance_core.api.report import ReportVerbs
from stance_core.api.watch import WatchVerbs


class TimelineVerbs(ReportVerbs, WatchVerbs):
    pass
