import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.limits import LimitError
from conformance.reference import Executor
from tests.ops.support import case_of, compute, feature_level, quantized, refusal

seeds = st.integers(0, 2**32)
BOX = [[0.0, 0, 2, 2]]
IMAGE = np.random.default_rng(0).normal(size=(2, 8, 9, 2)).astype(np.float32)
VALID = {
    "ROI_ALIGN": ({"input": IMAGE, "boxes": BOX, "batch_index": [0]}, {"size": 1}),
    "ROI_POOLING": ({"input": IMAGE, "boxes": BOX, "batch_index": [0]}, {"size": 1}),
    "BOX_WITH_NMS_LIMIT": ({"scores": [[0.5]], "boxes": BOX, "batch_index": [0]}, {}),
    "AXIS_ALIGNED_BBOX_TRANSFORM": (
        {"boxes": BOX, "deltas": BOX, "batch_index": [0], "image_sizes": [[4.0, 4]]},
        {},
    ),
    "DETECTION_POSTPROCESSING": (
        {"scores": [[[0.5, 0.5]]], "deltas": [BOX], "anchors": BOX},
        {"max_detections": 2},
    ),
    "GENERATE_PROPOSALS": (
        {"scores": [[[[0.5]]]], "deltas": [[BOX]], "anchors": BOX, "image_sizes": [[4.0, 4]]},
        {},
    ),
    "HEATMAP_MAX_KEYPOINT": ({"heatmaps": IMAGE[:1, :3, :3], "boxes": BOX}, {}),
}


def changed(op, **changes):
    """The keys of a valid use, with some tensors or parameters replaced."""
    roles, params = VALID[op]
    tensors = {name: changes.pop(name, value) for name, value in roles.items()}
    return {"roles": tensors, **params, **changes}


def random_boxes(random, *shape):
    """With whole corners, from 0 to 7."""
    low = random.integers(0, 3, (*shape, 2))
    return np.concatenate([low, low + random.integers(1, 6, low.shape)], axis=-1).astype(float)


def random_scores(random, *shape):
    return (random.permutation(math.prod(shape)).reshape(shape) + 1) / 64


def iou(*boxes):
    """By counting pixels."""
    a, b = (
        set(itertools.product(range(x1, x2), range(y1, y2))) for x1, y1, x2, y2 in np.int_(boxes)
    )
    return len(a & b) / len(a | b)


def greedy(scores, boxes, decay, floor):
    """The final score of each box that is picked."""
    pending, picked = dict(enumerate(scores)), {}
    while pending:
        best = max(pending, key=pending.get)
        picked[best] = pending.pop(best)
        lowered = {i: score * decay(iou(boxes[best], boxes[i])) for i, score in pending.items()}
        pending = {i: score for i, score in lowered.items() if score >= floor}
    return picked


KERNELS = {
    "hard": lambda overlap: overlap < 0.5,
    "linear": lambda overlap: 1 if overlap < 0.5 else 1 - overlap,
    "gaussian": lambda overlap: math.exp(-(overlap**2) / 0.5),
}


@given(seeds, st.integers(0, 3))
def test_roi_align_of_a_plane_is_its_value_at_each_bins_center(seed, samples):
    y, x = np.indices((8, 9))
    planes = np.stack([10 * y + x, y - 3 * x])[..., None] / 1
    boxes = random_boxes(np.random.default_rng(seed), 2)
    ys = np.linspace(boxes[:, 1], boxes[:, 3], 5, axis=1)[:, 1::2, None]
    xs = np.linspace(boxes[:, 0], boxes[:, 2], 7, axis=1)[:, None, 1::2]
    params = {"size": {"height": 2, "width": 3}, "stride": {"height": 2, "width": 4}}
    actual = compute("ROI_ALIGN", planes, boxes * [4, 2, 4, 2], [1, 0], samples=samples, **params)
    np.testing.assert_allclose(actual[..., 0], [ys[0] - 3 * xs[0], 10 * ys[1] + xs[1]], atol=1e-5)


def test_roi_align_refuses_more_samples_than_memory_holds():
    with pytest.raises(LimitError, match="ROI_ALIGN's samples"):
        compute("ROI_ALIGN", **changed("ROI_ALIGN", samples=2**31 - 1))


@given(seeds, st.integers(1, 5))
def test_roi_pooling_takes_the_maximum_of_the_cells_that_a_bin_touches(seed, size):
    def bins(first, last):
        cells = np.arange(first, last + 1, dtype=int).repeat(size)
        return [np.unique(part) for part in np.split(cells, size)]

    x1, y1, x2, y2 = box = random_boxes(np.random.default_rng(seed))
    expected = [[IMAGE[1, r][:, c].max((0, 1)) for c in bins(x1, x2)] for r in bins(y1, y2)]
    np.testing.assert_array_equal(compute("ROI_POOLING", IMAGE, [box], [1], size=size), [expected])


def test_a_bin_beyond_the_edge_is_zero():
    image = quantized([[[[3]]]], 0.5, 10)
    boxes = quantized([[0, 0, 8, 8]], 0.125, type="quant16_asymm")
    assert compute("ROI_POOLING", image, boxes, [0], size=2).ravel().tolist() == [3, 10, 10, 10]


@pytest.mark.parametrize("kernel", KERNELS)
@given(seeds)
def test_box_with_nms_limit_is_greedy_in_each_image_and_class(kernel, seed):
    random = np.random.default_rng(seed)
    scores, boxes = random_scores(random, 2, 5, 3), random_boxes(random, 2, 5, 3)
    expected = [
        [score, *boxes[image, row, class_], class_, 3 * image]
        for image, class_ in itertools.product((0, 1), (1, 2))
        for row, score in greedy(
            scores[image, :, class_], boxes[image, :, class_], KERNELS[kernel], 0.001
        ).items()
    ]
    inputs = scores.reshape(10, 3), boxes.reshape(10, 12), np.repeat([0, 3], 5)
    actual = compute("BOX_WITH_NMS_LIMIT", *inputs, kernel=kernel)
    np.testing.assert_allclose(np.column_stack(actual), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("params", "classes"),
    [
        ({"max_detections": 2}, [2, 3]),
        ({"max_detections": 0}, []),
        ({"score_threshold": 0.5}, [2, 3]),
    ],
)
def test_limits_and_thresholds_drop_the_lowest_scores(params, classes):
    inputs = [[1, 0.25, 0.5, 0.75]], np.tile(BOX, 4), [0]
    assert compute("BOX_WITH_NMS_LIMIT", *inputs, **params)[2].tolist() == classes


@given(seeds)
def test_deltas_lead_from_any_box_to_any_other(seed):
    random = np.random.default_rng(seed)
    boxes, goals = random_boxes(random, 3, 1), random_boxes(random, 3, 2)
    (low, high), (goal_low, goal_high) = np.split(boxes, 2, axis=2), np.split(goals, 2, axis=2)
    shift = (goal_low + goal_high - low - high) / 2 / (high - low)
    deltas = np.dstack([shift, np.log((goal_high - goal_low) / (high - low))]).reshape(3, 8)
    inputs = boxes[:, 0], deltas, [0, 1, 1], [[9.0, 9], [3, 5]]
    goals[1:] = np.minimum(goals[1:], [5, 3, 5, 3])
    actual = compute("AXIS_ALIGNED_BBOX_TRANSFORM", *inputs)
    np.testing.assert_allclose(actual, goals.reshape(3, 8), atol=1e-5)


@given(seeds)
def test_generate_proposals_is_greedy_over_the_shifted_anchors(seed):
    random = np.random.default_rng(seed)
    scores, anchors = random_scores(random, 1, 2, 3, 2), random_boxes(random, 2)
    boxes = [anchors[a] + [x, 2 * y, x, 2 * y] for y, x, a in np.ndindex(2, 3, 2)]
    picked = greedy(scores.ravel(), boxes, KERNELS["hard"], 0.001)
    inputs = scores, np.zeros((1, 2, 3, 8)), anchors, [[20.0, 20]]
    actual = compute("GENERATE_PROPOSALS", *inputs, stride={"height": 2, "width": 1})
    expected = [[score, *boxes[row], 0] for row, score in picked.items()]
    np.testing.assert_array_equal(np.column_stack(actual), expected)


@pytest.mark.parametrize(
    ("params", "scores"),
    [
        ({"pre_nms_limit": 0, "post_nms_limit": 0}, [3, 2, 1]),
        ({"min_size": 2}, [2, 1]),
        ({"min_size": 2, "pre_nms_limit": 2}, [2]),
        ({"min_size": 2, "post_nms_limit": 2}, [2, 1]),
    ],
)
def test_generate_proposals_filters_between_its_limits(params, scores):
    inputs = np.reshape([1.0, 2, 3], (1, 1, 3, 1)), np.zeros((1, 1, 3, 4)), BOX, [[9.0, 9]]
    assert compute("GENERATE_PROPOSALS", *inputs, stride=4, **params)[0].tolist() == scores


@pytest.mark.parametrize(
    ("params", "scores", "classes"),
    [
        ({}, [8, 5], [0, 1]),
        ({"background_in_labels": True}, [8, 5], [1, 2]),
        ({"max_classes_per_detection": 2}, [8, 5, 4], [0, 1, 0]),
        ({"regular_nms": True}, [8, 7, 5], [0, 1, 1]),
        ({"regular_nms": True, "max_detections_per_class": 1}, [8, 7], [0, 1]),
        ({"score_threshold": 8}, [8], [0]),
    ],
)
def test_detection_postprocessing_selects(params, scores, classes):
    anchors = [[1.0, 1, 2, 2], [1, 1, 2, 2], [5, 5, 2, 2]]
    inputs = [[[9.0, 8, 1], [9, 2, 7], [9, 4, 5]]], np.zeros((1, 3, 4)), anchors
    results = compute("DETECTION_POSTPROCESSING", *inputs, max_detections=3, **params)
    (best,), _, (labels,), (count,) = results
    assert (best[:count].tolist(), labels[:count].tolist()) == (scores, classes)


def test_detection_postprocessing_divides_each_delta_by_its_scale():
    scales = {"scale_y": 2, "scale_x": 3, "scale_height": 4, "scale_width": 5}
    deltas = [[[2, -3, 4 * math.log(2), 5 * math.log(3)]]]
    op = "DETECTION_POSTPROCESSING"
    boxes = compute(op, **changed(op, deltas=deltas, anchors=[[10.0, 20, 2, 4]], **scales))[1]
    np.testing.assert_allclose(boxes[0, 0], [10, 10, 14, 22], rtol=1e-6)


def test_detections_past_the_count_are_unspecified():
    case = case_of("DETECTION_POSTPROCESSING", **changed("DETECTION_POSTPROCESSING"))
    executor = Executor()
    *details, count = map(executor.nondeterminism_of, executor.execute(case.model, case.inputs))
    assert [nondeterminism.where.ravel().tolist() for nondeterminism in details] == [
        [False, True]
    ] * 3
    assert count is None


@given(st.floats(1, 3), st.floats(1, 3), st.floats(-0.5, 0.5))
def test_the_peak_of_a_quadratic_heatmap_is_found_exactly(x, y, lean):
    down, across = np.indices((5, 5)) - np.reshape([y, x], (2, 1, 1))
    heatmap = 7 - across**2 - 2 * down**2 + lean * across * down
    score, place = compute("HEATMAP_MAX_KEYPOINT", heatmap[None, ..., None], [[10.0, 20, 20, 40]])
    np.testing.assert_allclose([score.item(), *place.ravel()], [7, 11 + 2 * x, 22 + 4 * y], 1e-5)


def test_a_flat_heatmap_gives_its_first_cell():
    score, place = compute("HEATMAP_MAX_KEYPOINT", np.ones((1, 2, 2, 1)), BOX)
    assert (score.tolist(), place.tolist()) == ([[1]], [[[0.5, 0.5]]])


@pytest.mark.parametrize(
    ("op", "changes", "message"),
    [
        (
            "ROI_ALIGN",
            {"boxes": [[2.0, 0, 1, 1]]},
            "x1 <= x2 and y1 <= y2, not [2.0, 0.0, 1.0, 1.0]",
        ),
        ("ROI_ALIGN", {"boxes": [[0.0, 0, 9, 9]]}, "lie in the image, which is 9 wide and 8 high"),
        ("ROI_ALIGN", {"boxes": [[0.0, 0, 1]]}, "boxes must have shape [1, 4], not [1, 3]"),
        ("ROI_ALIGN", {"batch_index": [-1]}, "batch_index must be at least 0, not -1"),
        ("ROI_ALIGN", {"samples": -1}, "samples height must be at least 0, not -1"),
        ("ROI_POOLING", {"boxes": [[-1.0, 0, 1, 1]]}, "boxes must lie in the image"),
        ("ROI_POOLING", {"batch_index": [2]}, "batch_index must be less than 2, not 2"),
        (
            "ROI_POOLING",
            {"boxes": BOX * 3, "batch_index": [1, 0, 1]},
            "together, not split batch 1",
        ),
        ("ROI_POOLING", {"stride": 0}, "stride height must be positive, not 0"),
        ("BOX_WITH_NMS_LIMIT", {"scores": [[0.5, 1]]}, "boxes must have shape [1, 8], not [1, 4]"),
        ("BOX_WITH_NMS_LIMIT", {"kernel": "gaussian", "sigma": 0}, "sigma must be positive, not 0"),
        ("AXIS_ALIGNED_BBOX_TRANSFORM", {"deltas": [[0.0]]}, "4 columns for each class, not 1"),
        (
            "AXIS_ALIGNED_BBOX_TRANSFORM",
            {"image_sizes": [[1.0, -1]]},
            "at least 0, not [1.0, -1.0]",
        ),
        ("DETECTION_POSTPROCESSING", {"deltas": [[[0.0]]]}, "shape [1, 1, 4], not [1, 1, 1]"),
        ("DETECTION_POSTPROCESSING", {"anchors": [[0.0, 0, -1, 1]]}, "must have no negative size"),
        ("DETECTION_POSTPROCESSING", {"scale_x": 0}, "scale_x must be positive, not 0"),
        ("DETECTION_POSTPROCESSING", {"max_classes_per_detection": 0}, "must be at least 1, not 0"),
        ("GENERATE_PROPOSALS", {"anchors": BOX * 2}, "anchors must have shape [1, 4], not [2, 4]"),
        ("GENERATE_PROPOSALS", {"anchors": [[0.0, 2, 1, 1]]}, "anchors must have x1 <= x2"),
        ("HEATMAP_MAX_KEYPOINT", {"heatmaps": IMAGE[:1]}, "at least 2 cells wide, not [8, 9]"),
        ("HEATMAP_MAX_KEYPOINT", {"heatmaps": [[[[1.0]]]]}, "at least 2 cells wide, not [1, 1]"),
    ],
)
def test_refusals(op, changes, message):
    assert message in refusal(op, **changed(op, **changes))


def test_quantized_boxes_count_eighths():
    boxes = quantized(BOX, 0.25, type="quant16_asymm")
    message = refusal("ROI_POOLING", quantized([[[[3]]]], 0.5), boxes, [0], size=1)
    assert "boxes (x1) must have scale 0.125 and zero point 0, not scale 0.25" in message


@pytest.mark.parametrize("op", VALID)
def test_feature_level(op):
    assert feature_level(op, **changed(op)) == 3
