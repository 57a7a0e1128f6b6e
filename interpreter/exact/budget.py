"""The limit on work. It is counted in steps, and not timed, so a game is given up alike on every machine."""


class OutOfSteps(Exception):
    pass


class Budget:
    def __init__(self, limit: int) -> None:
        self.left = limit

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps
