from stance_core.api.base import Base


class NetworkVerbs(Base):
    pass
