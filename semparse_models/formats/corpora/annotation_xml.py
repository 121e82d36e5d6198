"""The `sentence` element that FrameNet's releases and SemEval-2007 share.

Offsets in the XML count characters and include their end. SemEval wraps each list of elements
in a plural one (`labels`, `layers`), and FrameNet does not.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from sys import intern

from lxml import etree

from semparse_models.errors import InputError
from semparse_models.files import open_bytes
from semparse_models.formats.source import Report
from semparse_models.structures import Argument, Frame, Sentence
from semparse_models.structures.records import FRAMES
from semparse_models.text.tokens import split_on_spaces, tokens_under

Element = etree._Element
#: Gives more attributes for a frame's annotation.
AttributesOf = Callable[[Frame], dict[str, str]]

#: The layer in which our writers keep tokens that white space does not mark.
_TOKEN_LAYER = "Token"


def parse_xml(path: Path) -> Element:
    with open_bytes(path) as stream:
        content = stream.read()
    return parse_xml_content(content, path)


def parse_xml_content(content: bytes, path: Path) -> Element:
    """Parses what was read from `path`, which errors name. No entity is resolved."""
    content = content.lstrip()  # XML allows nothing before its declaration.
    try:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}", path, error.lineno) from None
    entity = next(root.iter(etree.Entity), None)
    if entity is not None:
        raise InputError(
            f"the entity {entity} is not read; write out its text", path, line_of(entity)
        )
    return root


def line_of(element: Element) -> int | None:
    return element.sourceline if isinstance(element.sourceline, int) else None


def attribute(element: Element, name: str) -> str:
    value = element.get(name)
    if value is None:
        tag = etree.QName(element).localname
        raise InputError(f"<{tag}> lacks the attribute {name}", line=line_of(element))
    return intern(value)


def labels(parent: Element, layer_name: str | None = None) -> Iterator[tuple[str, int, int]]:
    """The name, start and exclusive end of each label that is on rank 1 and has a span."""
    for layer in parent.iter("{*}layer"):
        if layer_name in (None, layer.get("name")) and layer.get("rank", "1") == "1":
            for label in layer.iter("{*}label"):
                if label.get("itype") is None and label.get("start") is not None:
                    start, end = attribute(label, "start"), attribute(label, "end")
                    if not all(offset.isdecimal() and len(offset) < 10 for offset in (start, end)):
                        problem = f"offsets are whole numbers, not {start[:20]!r} and {end[:20]!r}"
                        raise InputError(problem, line=line_of(label))
                    yield attribute(label, "name"), int(start), int(end) + 1


def _tokenize(element: Element, cut_at_labels: bool) -> Sentence:
    text = element.findtext("{*}text")
    if text is None:
        raise InputError("<sentence> has no <text>", line=line_of(element))
    if tokens := sorted((start, end) for _, start, end in labels(element, _TOKEN_LAYER)):
        words = tuple(text[start:end] for start, end in tokens)
        return Sentence(text, words, tuple(start for start, _ in tokens))
    cuts = [edge for _, *edges in labels(element) for edge in edges] if cut_at_labels else []
    return split_on_spaces(text, cuts)


def _spans(
    sentence: Sentence, annotation: Element, layer: str, place: str, report: Report
) -> Iterator[tuple[str, range]]:
    what = "target spans" if layer == "Target" else "argument spans"
    for name, start, end in labels(annotation, layer):
        tokens = tokens_under(sentence, start, end)
        if not tokens:
            report.note(f"{what} left out, as they cover no token", place)
            continue
        if sentence.characters(tokens.start, tokens.stop) != (start, end):
            report.note(f"{what} moved to the edges of their tokens", place)
        yield name, tokens


def read_sentence(
    element: Element,
    path: Path,
    report: Report,
    cut_at_labels: bool = False,
    evoked: Frame | None = None,
) -> Sentence:
    """Reads a `sentence` element with its frame annotations.

    An exemplar's annotations do not name their frame and lexical unit, so they take those of
    `evoked`. With `cut_at_labels`, tokens end at the edges of labels as well as at white space.
    """
    sentence = _tokenize(element, cut_at_labels)
    frames = []
    for annotation in element.iter("{*}annotationSet"):
        name = annotation.get("frameName", evoked.name if evoked else None)
        if name is None:
            continue
        place = f"{path.name}:{line_of(annotation)}"
        pieces = _spans(sentence, annotation, "Target", place, report)
        target = tuple(sorted({token for _, tokens in pieces for token in tokens}))
        if not target:
            if "frameName" in annotation.attrib or any(labels(annotation, "FE")):
                report.note("annotations left out, as they have no target", place)
            continue
        arguments = [
            Argument(role, tokens.start, tokens.stop)
            for role, tokens in _spans(sentence, annotation, "FE", place, report)
        ]
        arguments.sort(key=lambda argument: (argument.start, argument.end))
        unit = annotation.get("luName", evoked.lexical_unit if evoked else None)
        frames.append(Frame(target, intern(name), intern(unit) if unit else None, tuple(arguments)))
    return sentence.with_annotation(FRAMES, tuple(frames))


def _add_layer(
    parent: Element, name: str, spans: list[tuple[str, tuple[int, int]]], wrapped: bool
) -> None:
    layer = etree.SubElement(parent, "layer", name=name, rank="1")
    holder = etree.SubElement(layer, "labels") if wrapped else layer
    for label, (start, end) in spans:
        etree.SubElement(holder, "label", name=label, start=str(start), end=str(end - 1))


def _sentence_element(
    sentence: Sentence, name: str, wrapped: bool, attributes_of: AttributesOf | None
) -> Element:
    element = etree.Element("sentence", ID=name)
    etree.SubElement(element, "text").text = sentence.text
    annotations = etree.SubElement(element, "annotationSets") if wrapped else element

    def add_annotation(**attributes: str) -> Element:
        annotation = etree.SubElement(annotations, "annotationSet", attributes)
        if attributes_of:  # NLTK shows an annotation by its number.
            annotation.set("ID", f"{name}{len(annotations):04}")
        return etree.SubElement(annotation, "layers") if wrapped else annotation

    spans = [sentence.characters(token, token + 1) for token in range(len(sentence))]
    if not wrapped:  # The official scorer would count a set with no frame as an annotation.
        layers = add_annotation(status="UNANN")
        tagged = zip(sentence.tags or (), spans, strict=False)
        _add_layer(layers, "PENN", [(tag, span) for tag, span in tagged if tag], wrapped)
        if split_on_spaces(sentence.text).words != sentence.words:
            _add_layer(layers, _TOKEN_LAYER, [(_TOKEN_LAYER, span) for span in spans], wrapped)
    for frame in sentence.frames or ():
        unit = {"luName": frame.lexical_unit} if frame.lexical_unit else {}
        more = attributes_of(frame) if attributes_of else {}
        layers = add_annotation(frameName=frame.name or "", **(unit | more))
        pieces = sentence.target_characters(frame)
        _add_layer(layers, "Target", [("Target", piece) for piece in pieces], wrapped)
        roles = [(role, sentence.characters(start, end)) for role, start, end in frame.arguments]
        _add_layer(layers, "FE", roles, wrapped)
        if attributes_of:  # NLTK cannot print an annotation that lacks these layers.
            _add_layer(layers, "GF", [], wrapped)
            _add_layer(layers, "PT", [], wrapped)
    return element


def format_sentence(
    sentence: Sentence, name: str, wrapped: bool, attributes_of: AttributesOf | None = None
) -> str:
    if sentence.frames is None or any(frame.name is None for frame in sentence.frames):
        raise InputError(f"the sentence {sentence.text[:60]!r} has no frames to write")
    try:
        element = _sentence_element(sentence, name, wrapped, attributes_of)
    except ValueError:
        raise InputError(f"XML cannot hold a control character of {sentence.text[:60]!r}") from None
    return etree.tostring(element, encoding="unicode", pretty_print=True)
