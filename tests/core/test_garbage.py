"""A study borrows the collector's settings from the user's program, and must give them back."""

import gc

import pytest

from simlab.core.garbage import SELDOM, collected_seldom


@pytest.mark.parametrize(("own", "meanwhile"), [(700, SELDOM), (0, 0), (10 * SELDOM, 10 * SELDOM)])
def test_a_programs_own_setting_comes_back_even_after_an_error(own, meanwhile):
    before, seen = gc.get_threshold(), []
    gc.set_threshold(own, 7)
    try:
        with pytest.raises(ZeroDivisionError), collected_seldom():
            seen.append(gc.get_threshold()[0])
            divmod(1, 0)
        assert (seen, gc.get_threshold()[:2]) == ([meanwhile], (own, 7))
    finally:
        gc.set_threshold(*before)
