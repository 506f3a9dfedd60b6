from stance_core.api.base import Base


class ModelVerbs(Base):
    pass
