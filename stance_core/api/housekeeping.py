from stance_core.api.base import Base


class HousekeepingVerbs(Base):
    pass
