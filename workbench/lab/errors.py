"""The lab's own error."""

from rulebender.dsl.diagnostics import RulesError


class QuestionError(RulesError):
    """The experiment that was asked for makes no sense. `option` names the argument at fault, if there is one."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.option = option
