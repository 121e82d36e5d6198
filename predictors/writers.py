"""Every format that analyses are written in: the codecs', and the drawing."""

from semparse_models.drawing import page
from semparse_models.formats import codecs

WRITERS = codecs.WRITERS | {"html": page.write}
