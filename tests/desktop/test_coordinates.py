import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box, Point
from assistant.desktop.coordinates import CoordinateMap, Output


@st.composite
def desks(draw):
    """Monitors in a row, from any origin, at different heights and densities."""
    left, outputs = draw(st.integers(-5000, 5000)), []
    for _ in range(draw(st.integers(1, 3))):
        top, width, height = draw(st.integers(-2000, 2000)), draw(st.integers(640, 3840)), draw(st.integers(480, 2160))
        outputs.append(Output(Box(left, top, left + width, top + height), draw(st.sampled_from([1, 1.25, 1.5, 2, 3]))))
        left += width
    return CoordinateMap(outputs)


points = st.builds(Point, st.integers(-3000, 40_000), st.integers(-3000, 20_000))


@given(desks(), points)
def test_a_pixel_survives_the_way_there_and_back(desk, point):
    assert desk.to_picture(*desk.to_native(point)) == point


@given(desks(), points)
def test_a_pixel_on_a_monitor_lands_on_that_monitor(desk, point):
    near = desk.nearest(point)
    x, y = desk.to_native(near)
    assert desk.outputs[desk.index_at(point)].box.contains(Point(math.floor(x), math.floor(y)))
    assert desk.nearest(near) == near


@given(desks())
def test_the_picture_starts_at_zero_and_neighbours_touch_without_overlap(desk):
    boxes = [monitor.box for monitor in desk.monitors]
    assert (min(box.left for box in boxes), min(box.top for box in boxes)) == (0, 0)
    assert [box.right for box in boxes[:-1]] == [box.left for box in boxes[1:]]
    assert all(box.intersection(desk.picture) == box for box in boxes)


@given(desks(), points, st.integers(0, 500))
def test_a_box_in_the_platforms_units_covers_its_pixels(desk, point, radius):
    box = Box.around(point, radius)
    assert desk.box_to_picture(desk.box_to_native(box)).intersection(box) == box


def test_a_plain_monitor_left_of_a_dense_one_is_enlarged():
    desk = CoordinateMap([Output(Box(0, 0, 1440, 900), 2, 2), Output(Box(-1920, -180, 0, 900))])
    assert [(m.box, m.scale) for m in desk.monitors] == [(Box(3840, 360, 6720, 2160), 2), (Box(0, 0, 3840, 2160), 2)]


def test_no_monitor_is_one_clear_sentence():
    with pytest.raises(Unavailable, match="No monitor"):
        CoordinateMap([])
