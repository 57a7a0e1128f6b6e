"""An amount of something that has the hint `icon` is shown with that icon: "gain 2 [wood]"."""

import re

from rulebender.dsl.wording.context import Context

# Only after such a word is a name sure to be a unit. Elsewhere, `attack` may be a verb.
_AMOUNT = r"\b(?:\d+|[S-Z]|much|many|more|less|fewer|most|least|any|no)"


def marked(context: Context, text: str) -> str:
    for name in context.icons:
        text = re.sub(rf"({_AMOUNT}) {re.escape(context.in_words(name))}(?![\w'-])", rf"\1 [{name}]", text)
    return text
