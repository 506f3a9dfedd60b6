from stance_core.api.base import Base


class ExperimentVerbs(Base):
    pass
