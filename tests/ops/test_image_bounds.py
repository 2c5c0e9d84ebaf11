"""The bounds of pools, resizes and detection hold other right answers, and refuse wrong ones."""

import numpy as np
import pytest

from conformance.evaluate.expected import run_reference
from conformance.judge.bounds import compare_with_bounds
from tests.ops.support import case_of, compute, load

RANDOM = np.random.default_rng(0)
APART = [[0.0, 0, 0, 0, 1, 1, 3, 3], [0, 0, 0, 0, 5, 5, 8, 9], [0, 0, 0, 0, 10, 1, 12, 4]]
FIRST_BOX = ([[0.0, 0, 6, 0]], [0])


def verdict(case, *outputs):
    expectations = run_reference(case, 60).bounded_outputs()
    typed = [
        np.asarray(output, each.values.dtype)
        for output, each in zip(outputs, expectations, strict=True)
    ]
    return compare_with_bounds(expectations, typed).verdict


def own_verdict(op, *inputs, **params):
    return verdict(case_of(op, *inputs, **params), *compute(op, *inputs, **params))


def row(values, dtype=np.float32):
    return np.reshape(values, (1, 1, -1, 1)).astype(dtype)


def test_nearest_neighbor_may_round_a_position_to_the_cell_before():
    image = row([10, 20])
    case = case_of("RESIZE_NEAREST_NEIGHBOR", image, size={"height": 1, "width": 82})
    cells = (np.arange(82, dtype=np.float32) * np.float32(2 / 82)).astype(int)
    assert cells[41] == 0
    assert verdict(case, image[:, :, cells]) == "pass"
    assert verdict(case, row([10] * 43 + [20] * 39)) == "mismatch"


def test_nearest_neighbor_has_no_choice_when_it_doubles():
    case = case_of("RESIZE_NEAREST_NEIGHBOR", row([10, 20]), size={"height": 1, "width": 4})
    assert verdict(case, row([10, 10, 10, 20])) == "mismatch"


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_bilinear_weights_may_come_from_rounded_positions(dtype):
    values = RANDOM.uniform(1, 3, 53).astype(dtype)
    case = case_of("RESIZE_BILINEAR", row(values, dtype), size={"height": 1, "width": 97})
    positions = np.arange(97, dtype=dtype) * dtype(53 / 97)
    assert verdict(case, row(np.interp(positions, range(53), values))) == "pass"
    assert verdict(case, row(np.interp(positions + 0.1, range(53), values))) == "mismatch"


def test_an_average_may_be_one_long_sum_of_scaled_cells():
    image = np.full((1, 7, 7, 1), 3, np.float16)
    case = case_of("AVERAGE_POOL_2D", image, filter=7)
    assert verdict(case, row(np.cumsum(image * np.float16(1 / 49))[-1])) == "pass"
    assert verdict(case, row(3 * 6 / 7)) == "mismatch"


def test_a_maximum_of_relaxed_inputs_is_bounded():
    image = row([1.0001, 3.0003, 2.0002, -1])
    params = {"filter": {"height": 1, "width": 2}}
    (case,) = load(op="MAX_POOL_2D", inputs={"x": {"data": image}}, params=params, relaxed=True)
    assert verdict(case, row([3, 3, 2])) == "pass"
    assert verdict(case, row([3, 3, 2.1])) == "mismatch"


def test_roi_pooling_may_round_its_last_edge_into_the_next_cell():
    inputs, size = (row(np.arange(1, 10)), *FIRST_BOX), {"height": 1, "width": 13}
    case = case_of("ROI_POOLING", *inputs, size=size)
    pooled = compute("ROI_POOLING", *inputs, size=size).copy()
    pooled[0, 0, -1] = 8
    assert verdict(case, pooled) == "pass"
    pooled[0, 0, -1] = 9
    assert verdict(case, pooled) == "mismatch"


def test_roi_align_may_sample_in_float16():
    values = RANDOM.uniform(1, 3, 9).astype(np.float16)
    box, size = np.float16([[0.7, 0, 6.3, 0]]), {"height": 1, "width": 3}
    case = case_of("ROI_ALIGN", row(values, np.float16), box, [0], size=size)
    positions = box[0, 0] + (np.arange(6, dtype=np.float16) + 0.5) * ((box[0, 2] - box[0, 0]) / 6)
    for shift, expected in [(0, "pass"), (0.5, "mismatch")]:
        samples = np.interp(positions - shift, range(9), values)
        assert verdict(case, row(samples.reshape(3, 2).mean(axis=1))) == expected


def test_a_box_may_be_moved_in_float16():
    box, deltas = np.float16([[20.3, 30.1, 28.7, 34.9]]), np.float16([[0.3, -0.2, 0.4, -0.1]])
    case = case_of("AXIS_ALIGNED_BBOX_TRANSFORM", box, deltas, [0], np.float16([[99, 99]]))
    sizes = box[:, 2:] - box[:, :2]
    centers, half = box[:, :2] + sizes * (deltas[:, :2] + 0.5), sizes * np.exp(deltas[:, 2:]) / 2
    assert verdict(case, np.hstack([centers - half, centers + half])) == "pass"
    assert verdict(case, np.hstack([centers - half, centers + half + 1])) == "mismatch"


def test_nms_results_may_come_in_any_order_within_an_image():
    inputs = [[0, 0.9], [0, 0.5], [0, 0.7]], APART, [0, 0, 1]
    case, results = case_of("BOX_WITH_NMS_LIMIT", *inputs), compute("BOX_WITH_NMS_LIMIT", *inputs)
    assert verdict(case, *(each[[1, 0, 2]] for each in results)) == "pass"
    assert verdict(case, *(each[[2, 1, 0]] for each in results)) == "mismatch"
    assert verdict(case, results[0][[1, 0, 2]], *results[1:]) == "mismatch"


@pytest.mark.parametrize(("limit", "expected"), [(1, "pass"), (2, "inconclusive"), (3, "pass")])
def test_a_tie_decides_only_across_the_limit(limit, expected):
    inputs = [[0, 0.9], [0, 0.5], [0, 0.5]], APART, [0, 0, 0]
    assert own_verdict("BOX_WITH_NMS_LIMIT", *inputs, max_detections=limit) == expected


@pytest.mark.parametrize(
    ("second_score", "threshold", "expected"),
    [
        (0.8, 0.3, "pass"),
        (0.8, 1 / 3, "inconclusive"),
        (0.9, 0.3, "inconclusive"),
        (0.9, 0.4, "pass"),
    ],
)
def test_overlapping_boxes_need_a_clear_decision(second_score, threshold, expected):
    boxes = [[0.0, 0, 0, 0, 0, 0, 2, 1], [0, 0, 0, 0, 1, 0, 3, 1]]
    inputs = [[0, 0.9], [0, second_score]], boxes, [0, 0]
    assert own_verdict("BOX_WITH_NMS_LIMIT", *inputs, iou_threshold=threshold) == expected


@pytest.mark.parametrize(
    ("params", "expected"),
    [({}, "pass"), ({"min_size": 4}, "inconclusive"), ({"pre_nms_limit": 1}, "inconclusive")],
)
def test_proposals_need_a_clear_size_and_rank(params, expected):
    inputs = row([0.5, 0.5]), np.zeros((1, 1, 2, 4)), [[1.0, 1, 5, 7]], [[20.0, 20]]
    assert own_verdict("GENERATE_PROPOSALS", *inputs, stride=8, **params) == expected


def test_only_detections_with_equal_scores_may_change_places():
    anchors = [[2.0, 2, 2, 2], [8, 8, 2, 2], [14, 14, 2, 2]]
    inputs = [[[0, 0.9], [0, 0.5], [0, 0.5]]], np.zeros((1, 3, 4)), anchors
    case = case_of("DETECTION_POSTPROCESSING", *inputs, max_detections=4)
    *rows, count = compute("DETECTION_POSTPROCESSING", *inputs, max_detections=4)
    assert verdict(case, *(each[:, [0, 2, 1, 3]] for each in rows), count) == "pass"
    assert verdict(case, *(each[:, [1, 0, 2, 3]] for each in rows), count) == "mismatch"


def test_a_keypoint_is_free_only_where_two_cells_tie():
    peaked, tied = [0, 2, 0, 1, 4, 3, 0, 2, 0], [5, 0, 0, 0, 0, 0, 0, 0, 5]
    heatmaps = np.float32([peaked, tied]).T.reshape(1, 3, 3, 2)
    case = case_of("HEATMAP_MAX_KEYPOINT", heatmaps, [[10.0, 20, 22, 26]])
    assert verdict(case, [[4.125, 5]], [[[17, 23], [20, 25]]]) == "pass"
    assert verdict(case, [[4, 5]], [[[16, 23], [20, 25]]]) == "mismatch"
