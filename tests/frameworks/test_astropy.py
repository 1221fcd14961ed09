import numpy as np
import pytest
from astropy import units

import stridewise as sw


def test_a_copy_converts_units():
    destination = np.zeros(1) * units.km
    sw.copyto(destination, np.array([500.0]) * units.m)
    assert destination.to_value(units.km).tolist() == [0.5]
    with pytest.raises(units.UnitsError):
        sw.copyto(destination, np.ones(1) * units.s)


def test_an_overlapping_copy_reads_everything_first():
    lengths = np.arange(5.0) * units.m
    sw.copyto(lengths[::2], lengths[:3])
    assert lengths.value.tolist() == [0, 1, 1, 3, 2]
