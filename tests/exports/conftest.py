from front_door.conftest import run

__all__ = ["run"]
