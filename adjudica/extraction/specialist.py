"""A class as a specialist, and its instance in a domain's decision."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from pydantic import BaseModel

from adjudica.aggregator import World
from adjudica.core import Content, Fact, Finding, InputError, Support, digest
from adjudica.extraction.checks import check_quote
from adjudica.extraction.fields import ClassField, docstring, fields_of, leaves
from adjudica.extraction.validators import Model, Unfit, behaviour, instance, objection
from adjudica.specialists import Specialist

DEFAULT_TASK = "extract"


def specialist_of(
    model: type[BaseModel], task: str = DEFAULT_TASK, *, kind: str = "document", personal: bool = False
) -> Specialist:
    """The specialist whose facts are the class's fields. It reads documents of this `kind`.

    Its version is a digest of the class, so a changed class shares no cached reading or standing with the old one.
    A `personal` one runs only on routes that may see personal data.
    """
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        given = model.__name__ if isinstance(model, type) else f"a {type(model).__name__} object"
        raise InputError(f"{given} is not a Pydantic class", fix="Pass a subclass of pydantic.BaseModel")
    return _specialist(model, task, kind, personal)


def instance_of(model: type[Model], world: World, assignment: str = DEFAULT_TASK) -> Model:
    """The instance in one world, for a function given to `facts.settle`. If the class refuses it, the case escalates.

    `assignment` is the specialist's task, or its role if it has one.
    """
    read = {leaf.path: world.get(assignment, leaf.path) for leaf in leaves(fields_of(model))}
    try:
        return instance(model, {path: value for path, value in read.items() if value is not None})
    except Unfit as unfit:
        world.escalate(unfit.path or model.__name__, unfit.reason)


@cache  # Prompts and the shapes of answers are kept for each specialist object.
def _specialist(model: type[BaseModel], task: str, kind: str, personal: bool) -> Specialist:
    facts = {fact.name: fact for fact in _facts(fields_of(model))}
    fields = {leaf.path: leaf for leaf in leaves(fields_of(model))}
    instructions = f"The document is to be read as: {model.__name__}.\n{docstring(model)}"

    def support(finding: Finding, content: Content) -> Support:
        return check_quote(finding, fields[finding.fact], content)

    described = [(fact.name, fact.meaning, fact.type.spelling) for fact in facts.values()]
    return Specialist(
        name=task,
        version=digest(instructions, described, behaviour(model.__pydantic_core_schema__))[:16],
        kinds=(kind,),
        facts=tuple(facts.values()),
        support=support,
        personal=personal,
        instructions=instructions,
    )


def _facts(fields: Sequence[ClassField], within: str = "", may_be_absent: bool = False) -> Iterator[Fact]:
    for field in fields:
        optional = may_be_absent or field.is_optional
        if field.nested:
            yield from _facts(field.nested, f"{within}{field.meaning}: ", optional)
        else:
            yield Fact(
                field.path,
                field.type,
                within + _meaning(field),
                optional=optional,
                silence_counts=optional,
                has_default=field.has_default and field.owner.model_fields[field.name].default is not None,
                objection=partial(objection, field),
            )


def _meaning(field: ClassField) -> str:
    """With what each cell of a row means, where its name does not say it all."""
    cells = field.holds if isinstance(field.holds, tuple) else ()
    explained = [f"{cell.name}: {_meaning(cell)}" for cell in cells if _meaning(cell) != cell.name.replace("_", " ")]
    return f"{field.meaning} ({'; '.join(explained)})" if explained else field.meaning
