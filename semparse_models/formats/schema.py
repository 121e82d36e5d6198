"""The shapes of the JSON that we read."""

from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    RootModel,
    SkipValidation,
    ValidationError,
    field_validator,
    model_validator,
)

from semparse_models.errors import InputError
from semparse_models.structures.ontology import CORE
from semparse_models.structures.records import DM, FRAMES, MAX_FACTUALITY, PROPBANK, TREES

Shape = TypeVar("Shape", bound=BaseModel)
Index = Annotated[int, Field(ge=0)]
Name = Annotated[str, Field(min_length=1)]
Symbol = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$")]
Pair = Annotated[list[Symbol], Field(min_length=2, max_length=2)]
Confidence = Annotated[float, Field(ge=0, le=1)]
Factuality = Annotated[float, Field(ge=-MAX_FACTUALITY, le=MAX_FACTUALITY)]


@lru_cache(maxsize=1024)
def _misspelt(key: str, known: tuple[str, ...]) -> list[str]:
    return get_close_matches(key.lower(), known, n=1, cutoff=0.85)


class JsonObject(BaseModel):
    """Ignores a key of the user's own, but refuses one that looks like a misspelling of ours."""

    model_config = ConfigDict(strict=True)

    @classmethod
    def may_be_misspelt(cls, meant: str, value: Any) -> bool:
        """Whether an unknown key with this value may be a misspelling of our key `meant`."""
        return True

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspellings(cls, value: Any) -> Any:
        if isinstance(value, dict):
            known = cls.__pydantic_fields__
            for key in value.keys() - known.keys():
                for meant in _misspelt(str(key)[:40], tuple(known)):
                    if meant not in value and cls.may_be_misspelt(meant, value[key]):
                        raise ValueError(f"the key {key!r} is unknown; did you mean {meant!r}?")
        return value


class SpanObject(JsonObject):
    tokens: list[Index] | None = None
    start: Index | None = None
    end: Index | None = None
    text: str | None = None


class ArgumentObject(SpanObject):
    role: Symbol
    confidence: Confidence | None = None


class LabelledSpanObject(SpanObject):
    label: Symbol
    confidence: Confidence | None = None


class SpanList(RootModel[list[LabelledSpanObject]]):
    """The annotation of a task of the type `spans`, such as `entities`."""


class MentionObject(LabelledSpanObject):
    entity: Index
    form: Literal["name", "noun", "pronoun", "group", "other"] | None = None
    head: SpanObject | None = None


class QuotationObject(SpanObject):
    speaker: Index | None = None
    confidence: Confidence | None = None
    continued: bool = False


class MentionsObject(JsonObject):
    """The keys that a sentence has for the task `coreference`."""

    mentions: list[MentionObject]
    quotations: list[QuotationObject] | None = None
    mention_labels: list[Symbol] | None = None


class EntityObject(JsonObject):
    entity: Index
    name: str | None = None
    type: Symbol | None = None


class EntityList(RootModel[list[EntityObject]]):
    """An analysis's `coreference`."""


class LatentArcObject(JsonObject):
    dependent: Index
    label: Symbol


class ArcObject(LatentArcObject):
    head: Index


class FrameObject(JsonObject):
    target: SpanObject
    frame: Symbol | None = None
    lexical_unit: Name | None = None
    confidence: Confidence | None = None
    arguments: list[ArgumentObject] = []
    latent_arcs: list[LatentArcObject] | None = None


class DescribedArgumentObject(ArgumentObject):
    description: str | None = None


class PropositionObject(JsonObject):
    """Its `frame` is a roleset."""

    target: SpanObject
    frame: Symbol | None = None
    lexical_unit: Name | None = None
    confidence: Confidence | None = None
    factuality: Factuality | None = None
    #: Users' corpora have these two keys with values of their own, which are passed over.
    status: Any = None
    modality: Any = None
    arguments: list[DescribedArgumentObject] = []

    @classmethod
    def may_be_misspelt(cls, meant: str, value: Any) -> bool:
        return meant not in ("status", "modality")


class AttachmentObject(JsonObject):
    """A token's place in a dependency tree. `head` is a token's index, or null for the root."""

    head: Index | None = None
    deprel: Symbol | None = None
    upos: Symbol | None = None


class AttachmentList(RootModel[list[AttachmentObject]]):
    """The annotation of a task of the type `dependencies`, unless it is named `syntax`."""


class TokenObject(AttachmentObject):
    """It has a `head`, a `deprel` and a `upos` from the task `syntax`."""

    start: Index
    end: Index
    text: str | None = None
    lemma: str | None = None
    pos: Symbol | None = None
    sense: str | None = None


class MultiwordTokenObject(JsonObject):
    form: Name
    tokens: Annotated[list[Index], Field(min_length=2)]


class GraphObject(JsonObject):
    dependencies: list[ArcObject] | None = None
    tops: list[Index] | None = None


class SentenceObject(JsonObject):
    """Any other key is the name of a task, and holds that task's annotation."""

    model_config = ConfigDict(strict=True, extra="allow")
    # For the server's schema. Only a task knows its type, so it checks its own annotation.
    __pydantic_extra__: dict[
        str,
        SkipValidation[
            SpanList
            | AttachmentList
            | GraphObject
            | list[MentionObject]
            | list[QuotationObject]
            | Any
        ],
    ]

    tokens: list[TokenObject]
    start: Index | None = None
    end: Index | None = None
    frames: list[FrameObject] | None = None
    propositions: list[PropositionObject] | None = None
    dependencies: list[ArcObject] | None = None
    tops: list[Index] | None = None
    tree: str | None = None
    tree_fallback: bool = False
    partial: bool = False
    partial_propositions: bool = False
    sent_id: Any = None
    multiword_tokens: list[MultiwordTokenObject] = []
    space_after: bool = True

    @classmethod
    def may_be_misspelt(cls, meant: str, value: Any) -> bool:
        """Nobody types CoNLL-U's keys, and corpora have their own like them, such as `sent_idx`."""
        return meant not in ("sent_id", "multiword_tokens", "space_after")


class DocumentObject(JsonObject):
    text: str
    sentences: list[SentenceObject]
    id: Any = None
    meta: Any = None
    file: Any = None
    #: Users' files have these two keys with values of their own, which are passed through.
    coreference: SkipValidation[EntityList | Any] = None
    document_part: SkipValidation[Index | Any] = None

    @classmethod
    def may_be_misspelt(cls, meant: str, value: Any) -> bool:
        return meant not in ("coreference", "document_part")


class RatedEventObject(JsonObject):
    token: Index
    factuality: Factuality


class RatedSentenceObject(JsonObject):
    """A line of a factuality corpus."""

    tokens: Annotated[list[Name], Field(min_length=1)]
    events: list[RatedEventObject]
    id: Any = None


class OffsetsObject(JsonObject):
    """It has both offsets, or a `text` that occurs once, or all three."""

    start: Index | None = None
    end: Index | None = None
    text: str | None = None


class MarkedArgumentObject(OffsetsObject):
    role: Symbol


class MarkedFrameObject(JsonObject):
    frame: Symbol
    target: Annotated[list[OffsetsObject], Field(min_length=1)]
    lexical_unit: Name | None = None
    arguments: list[MarkedArgumentObject] = []

    @field_validator("target", mode="before")
    @classmethod
    def _take_one_piece_for_a_list(cls, target: Any) -> Any:
        return target if isinstance(target, list) else [target]


class MarkedTextObject(JsonObject):
    text: str
    frames: list[MarkedFrameObject]
    partial: bool = False
    id: Any = None
    meta: Any = None


class FrameLinkObject(JsonObject):
    relation: Symbol
    parent: Symbol
    roles: dict[Symbol, Symbol] = {}


class FrameDefinition(JsonObject):
    roles: dict[Symbol, str]
    lexical_units: list[Name] = []
    definition: str | None = None
    role_definitions: dict[Symbol, str] = {}
    links: list[FrameLinkObject] = []
    requires: list[Pair] = []
    excludes: list[Pair] = []

    @field_validator("roles", mode="before")
    @classmethod
    def _find_core_roles(cls, roles: Any) -> Any:
        """A role is core if it is in a plain list, or has the type `core` in any letter case."""
        if isinstance(roles, dict):
            return {
                role: CORE if str(core_type).strip().title() == CORE else core_type
                for role, core_type in roles.items()
            }
        is_list = isinstance(roles, list) and all(isinstance(role, str) for role in roles)
        return dict.fromkeys(roles, CORE) if is_list else roles

    @model_validator(mode="after")
    def _refuse_unknown_roles(self) -> Self:
        for role in (role for pair in self.requires + self.excludes for role in pair):
            if role not in self.roles:
                raise ValueError(f"a relation names {role!r}, which is not among the `roles`")
        return self


class OntologyObject(JsonObject):
    frames: dict[Symbol, FrameDefinition]


#: A sentence's JSON has keys of a fixed shape for these, so no other type of task is so named.
TASKS_WITH_KEYS = (FRAMES, PROPBANK, DM, TREES)


def resembled_sentence_key(name: str) -> str | None:
    """The key of a sentence that this name is, or would be taken for a misspelling of."""
    return next(iter(_misspelt(name, tuple(SentenceObject.__pydantic_fields__))), None)


def validated(kind: type[Shape], value: Any) -> Shape:
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def explain(error: ValidationError) -> str:
    """The first fault, as `sentences[0].end: input should be a valid integer, not 'x'`."""
    fault = error.errors()[0]
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    place = "".join(steps).lstrip(".")
    if fault["type"] == "missing":
        return f"the key {place} is missing"
    if fault["type"] == "value_error":
        problem = fault["msg"].removeprefix("Value error, ")
    else:
        expected = {
            "model_type": "expected a JSON object",
            "string_pattern_mismatch": "expected a name with no control character",
        }.get(fault["type"], fault["msg"][0].lower() + fault["msg"][1:])
        problem = f"{expected}, not {repr(fault['input'])[:60]}"
    return f"{place}: {problem}" if place else problem
