"""Why a case was decided as it was, in its domain's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from adjudica.core import Document


@dataclass(frozen=True, slots=True, kw_only=True)
class Reasons:
    """Sentences for a reviewer. They are worked out whenever they are shown and are never stored."""

    happened: Sequence[str] = ()
    rules: Sequence[str] = ()
    arithmetic: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the name of a part, how it came about. The last sentence sums it up, and stands in the list of approvals."""
    facts: Sequence[str] | None = None
    """The names of the facts whose quotes matter most. By default, all."""
    documents: Sequence[Document] = ()
    """Those to show whole, such as an invoice."""
    duplicates: Sequence[str] = ()
    """The references of the cases that this one may repeat. Their documents are shown beside its own."""
