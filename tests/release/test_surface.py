from tests.release import surface


def test_nothing_public_is_removed_and_all_that_is_new_is_pinned():
    pinned, present = surface.pinned(), surface.present()
    assert sorted(pinned - present) == [], "A program written against a release would break."
    assert sorted(present - pinned) == [], "Run `python -m tests.release.surface` to pin these."
