from stance_core.api.base import Base


class DataVerbs(Base):
    pass
