"""`allennlp convert`: a corpus or predictions in another format."""

import argparse
import sys
from functools import partial

from predictors.files.writers import WRITERS
from semparse_cli.framenet_option import add_framenet_option, chosen_release
from semparse_cli.output import SOME_INPUTS_FAILED, check_format_suits_output, results_to
from semparse_models.errors import located
from semparse_models.formats.codecs import READERS, read_documents
from semparse_models.formats.corpora import framenet
from semparse_models.formats.corpora.malformed import LEFT_OUT
from semparse_models.formats.source import Report, Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a path, with any #selector, or - for stdin")
    parser.add_argument("--from", dest="source_format", required=True, choices=READERS)
    parser.add_argument("--to", dest="output_format", required=True, choices=WRITERS)
    parser.add_argument("--output", metavar="FILE", help="the default is standard output")
    parser.add_argument(
        "--encoding", metavar="NAME", help="the input's encoding, such as cp1252; default: UTF-8"
    )
    add_framenet_option(parser)


def run(args: argparse.Namespace) -> None:
    source = Source.parse(args.input, args.encoding)
    check_format_suits_output(args.output_format, args.output)
    release = chosen_release(args.framenet, args.output_format, source.path)
    write = partial(framenet.write, release=release) if release else WRITERS[args.output_format]
    indexes = release.glob("*Index.xml") if release else ()
    report = Report()
    with results_to(args.output, source.path, *indexes) as stream, located(source.path):
        write(read_documents(source, args.source_format, report=report), stream)
    if report.counts[LEFT_OUT]:
        sys.exit(SOME_INPUTS_FAILED)
