"""The numbers by which a FrameNet release knows its frames and lexical units."""

import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from semparse_models.errors import InputError, located
from semparse_models.formats.corpora.annotation_xml import attribute, parse_xml
from semparse_models.structures import Frame

_FRAME_INDEX, _UNIT_INDEX = "frameIndex.xml", "luIndex.xml"
#: Far above the numbers of any release.
_FIRST_FREE_NUMBER = 10**6


class ReleaseNumbers(NamedTuple):
    """`units` is by frame and lexical unit."""

    frames: dict[str, str]
    units: dict[tuple[str, str], str]

    def attributes(self, frame: Frame) -> dict[str, str]:
        """The ids that NLTK needs in an annotation. A frame that the release lacks has none.

        NLTK takes a unit whose number it does not find for a new one of the frame. It remembers
        that number, so the same unit must get the same one in every file.
        """
        if frame.name not in self.frames:
            return {}
        unit = frame.lexical_unit or ""
        free_number = _FIRST_FREE_NUMBER + zlib.crc32(ascii((frame.name, unit)).encode())
        unit_number = self.units.get((frame.name, unit), str(free_number))
        return {
            "frameID": self.frames[frame.name],
            "luID": unit_number,
            "luName": unit,
            "status": "MANUAL" if frame.confidence is None else "AUTO_APP",
        }


def has_indexes(release: Path) -> bool:
    return all((release / name).is_file() for name in (_FRAME_INDEX, _UNIT_INDEX))


@lru_cache(maxsize=1)
def read_numbers(release: Path) -> ReleaseNumbers:
    if not has_indexes(release):
        problem = (
            f"not a FrameNet release; give the folder that holds {_FRAME_INDEX} and {_UNIT_INDEX}"
        )
        raise InputError(problem, release)
    with located(release / _FRAME_INDEX):
        frames = {
            attribute(frame, "name"): attribute(frame, "ID")
            for frame in parse_xml(release / _FRAME_INDEX).iter("{*}frame")
        }
    with located(release / _UNIT_INDEX):
        units = {
            (attribute(unit, "frameName"), attribute(unit, "name")): attribute(unit, "ID")
            for unit in parse_xml(release / _UNIT_INDEX).iter("{*}lu")
        }
    return ReleaseNumbers(frames, units)
