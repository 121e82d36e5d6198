"""A particle is learned and decoded as if it were an argument, and then joins the target."""

from collections.abc import Iterable
from dataclasses import replace

from semparse_models.structures import Argument, Frame

PARTICLE = "C-V"


def with_particles_as_arguments(proposition: Frame) -> Frame:
    """The proposition as it is learned, with a target of one token."""
    predicate, *particles = proposition.target
    runs = Frame(tuple(particles)).target_runs()
    arguments = (*proposition.arguments, *(Argument(PARTICLE, *run) for run in runs))
    return replace(proposition, target=(predicate,), arguments=arguments)


def target_with_particles(predicate: int, arguments: Iterable[Argument]) -> tuple[int, ...]:
    """A particle before its predicate is dropped."""
    particles = (
        token
        for role, start, end in arguments
        if role == PARTICLE and start > predicate
        for token in range(start, end)
    )
    return (predicate, *sorted(particles))
