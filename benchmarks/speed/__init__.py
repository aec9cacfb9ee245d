"""Adjudica's speed against two baselines, measured in one run. docs/performance.md has the method."""

from typing import NamedTuple

from tests.support.no_aws import shut_out_aws

shut_out_aws()


class Figure(NamedTuple):
    """`met` is None for a figure that has no target."""

    name: str
    value: str
    target: str = ""
    met: bool | None = None
