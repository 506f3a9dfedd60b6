from stance_core.api.base import Base


class DistillationVerbs(Base):
    pass
