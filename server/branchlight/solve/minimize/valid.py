"""Makes an argument that is marked @Valid meet its constraints."""

from typing import cast

from branchlight.candidate.nodes import (
    Candidate,
    Prepared,
    Step,
    Value,
)
from branchlight.candidate.tree import (
    Place,
    Route,
    node_at,
    places,
    put,
)
from branchlight.solve.plain_values import PlainValues
from branchlight.solve.search.factory import CandidateFactory
from branchlight.solve.values.constraints import constraints_of, is_validated
from branchlight.solve.values.properties import setter_names, with_property
from branchlight.source.identifiers import camel


class Validator:
    def __init__(self, factory: CandidateFactory, plain: PlainValues) -> None:
        self._factory = factory
        self._plain = plain

    def valid(self, candidate: Candidate) -> Candidate:
        """A framework hands on an argument marked @Valid only if it is, or else says that it is not."""
        act, valid = candidate.act, candidate
        for at, parameter in enumerate(act.member.parameters):
            if is_validated(parameter) and not any(map(_has_errors, act.arguments[at + 1 : at + 2])):
                valid = self._with_valid(valid, (0, at + bool(act.receiver)))
        return valid

    def _with_valid(self, candidate: Candidate, route: Route) -> Candidate:
        value = cast("Value", node_at(candidate, route))
        for name, constraints in constraints_of(value.type, self._factory.catalog).items():
            for place in places(candidate):
                if _is_property(place, route, name) and not constraints.allow(place.value):
                    new = constraints.first_allowed(
                        place.slot, self._plain.of(place.slot, name, place.member)
                    )
                    candidate = put(candidate, place.route, new or place.value)
                    break
            value = cast("Value", node_at(candidate, route))
            for setter in self._factory.values.properties.unset(value, [camel(["get", name])]):
                slot = setter.parameters[0].type if setter.parameters else setter.type
                needed = constraints.required or slot.is_primitive
                if needed and (new := constraints.first_allowed(slot, self._plain.of(slot, name, setter))):
                    candidate = put(candidate, route, with_property(value, Step(setter, (new,))))
        return candidate


def _has_errors(binding: Value) -> bool:
    return isinstance(binding, Prepared) and any(s.member.name.startswith("reject") for s in binding.steps)


def _is_property(place: Place, owner: Route, name: str) -> bool:
    within = len(place.route) > len(owner) and place.route[: len(owner)] == owner
    return within and bool(place.member and (place.name == name or place.member.name in setter_names(name)))
