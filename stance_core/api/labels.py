from stance_core.api.base import Base


class LabelVerbs(Base):
    pass
