"""Skips a test that does not apply to the binary given as `--earlier`."""

import pytest

from records.features import features_of


def require(earlier, feature):
    if feature not in features_of(earlier):
        pytest.skip(f"the earlier binary has no {feature}")


def require_none(earlier, feature):
    if feature in features_of(earlier):
        pytest.skip(f"the earlier binary has {feature} already")
