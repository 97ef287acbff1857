from tests.support.faults import cramped_victim, disk, lone_victim, victim

__all__ = ["cramped_victim", "disk", "lone_victim", "victim"]
