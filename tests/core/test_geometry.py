from hypothesis import given
from hypothesis import strategies as st

from assistant.core.geometry import Box, Point

numbers = st.integers(-30, 30)
points = st.builds(Point, numbers, numbers)
boxes = st.builds(lambda p, w, h: Box(p.x, p.y, p.x + w, p.y + h), points, st.integers(1, 40), st.integers(1, 40))


@given(boxes, boxes, points)
def test_the_intersection_holds_exactly_the_shared_points(one, other, point):
    assert one.intersection(other).contains(point) == (one.contains(point) and other.contains(point))


@given(boxes, boxes)
def test_a_box_and_any_union_with_it_hold_its_centre(one, other):
    assert one.contains(one.center)
    assert one.union(other).contains(one.center)
