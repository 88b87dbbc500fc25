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


def test_what_a_long_study_made_is_not_searched_as_soon_as_it_ends():
    with collected_seldom():
        kept = [[] for _ in range(15 * SELDOM)]
    young = {id(one) for generation in (0, 1) for one in gc.get_objects(generation)}
    assert gc.get_freeze_count() or id(kept[0]) not in young  # a program that has frozen objects is left alone
