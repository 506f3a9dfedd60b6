from stance_core.api.base import Base


class TimelineVerbs(Base):
    pass
