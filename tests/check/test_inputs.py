"""Tests what `--input` takes, what it refuses, and the values of the inputs that aren't given."""

import numpy as np
import pytest

from conformance.check import calls
from conformance.errors import UsageError
from conformance.formats import onnx as onnx_format
from tests.check import models
from tests.check.models import ROW, opened
from tests.formats.onnx.models import model_of, node, saved
from tests.formats.tflite.models import ModelBuilder

A, B = np.float32([[1, 2, 3, 4]]), np.float32([[5, 6, 7, 8]])


def arguments(model):
    return [[it.tolist() for it in model.network(call, 8).arguments] for call in model.calls]


@pytest.fixture
def difference(tmp_path, monkeypatch):
    """Has the inputs a and b, which its signature calls in_1 and in_0."""
    monkeypatch.chdir(tmp_path)
    m = ModelBuilder()
    models.apply(m, "SUB", m.input(ROW, name="a"), m.input(ROW, name="b"))
    return models.with_signatures(tmp_path, main=m)


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            if isinstance(content, bytes):
                file.write(content)
            elif isinstance(content, dict):
                np.savez_compressed(file, **content)
            else:
                np.save(file, content)


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"1.npy": A, "2.npy": B}, "a=1.npy b=2.npy"),
        ({"1.npy": A, "2.npy": B}, "in_0=2.npy in_1=1.npy"),
        ({"a.npy": A.astype(">f4"), "b.npy": np.asfortranarray(B)}, "a.npy b.npy"),
        ({"seed=1.NPZ": {"b": B, "in_1": A}}, "seed=1.NPZ"),
        ({"s.npz": {"arr_0": A, "arr_1": B}}, "s.npz"),
        ({"s.npz": {"a": A, "label": B}, "t.npz": {"any": B}}, "a=s.npz b=t.npz"),
        ({"d/a.npy": A, "d/b.npy": B, "d/._a.npy": b"?", "d/README": b""}, "d"),
    ],
)
def test_each_way_to_give_one_sample(difference, tmp_path, files, options):
    write(tmp_path, files)
    model = opened(difference, *options.split())
    assert arguments(model) == [[A.tolist(), B.tolist()]]
    assert model.describe_inputs() == ["Inputs: in_0, in_1 as given."]


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"d/2.npz": {"a": A, "b": B}, "d/10.npz": {"a": B, "b": B}}, "d"),
        ({"d/2/a.npy": A, "d/2/b.npy": B, "d/10/a.npy": B, "d/10/b.npy": B}, "d/"),
        ({"d/2.npy": A, "d/10.npy": B, "same.npy": B}, "a=d b=same.npy"),
        ({"d/2.npy": A, "d/10.npy": B, "e/x.npy": B, "e/y.npy": B}, "a=d b=e"),
    ],
)
def test_each_way_to_give_several(difference, tmp_path, files, options):
    write(tmp_path, files)
    model = opened(difference, *options.split())
    assert arguments(model) == [[A.tolist(), B.tolist()], [B.tolist(), B.tolist()]]
    assert [call.label.partition(".")[0] for call in model.calls] == ["2", "10"]


WANTS = r"The model takes in_1 \(float32 \[1, 4\]\), in_0"


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"x.npy": A}, "c=x.npy", f"no input called c. {WANTS}"),
        ({"x.npz": {"a": A, "label": B}}, "x.npz", f"x.npz: .*no input called label. {WANTS}"),
        ({"x.npy": A}, "x.npy", f"name it, as in --input NAME=FILE.npy.*{WANTS}"),
        ({"x.npy": A[0]}, "a=x.npy", r"\[1, 4\], not float32 \[4\]; add the batch dimension"),
        ({"x.npy": np.tile(A, (3, 1))}, "a=x.npy", "save each sample as a file of its own"),
        ({"d/1.npy": A, "d/2.npy": A.astype(float)}, "a=d", r'2.npy: .*astype\("float32"\)'),
        ({"a.npy": A}, "a.npy in_1=a.npy", "gives in_1 twice"),
        ({"d/1.npy": A, "d/2.npy": A, "e/1.npy": A}, "a=d b=e", "d has 2, e has 1"),
        ({"d/cat.jpg": b"?"}, "d", "holds no .npy or .npz file"),
        ({}, "a=x.npy", "can't read x.npy: no such file"),
        ({}, "a=", "takes NAME=FILE.npy"),
        ({"x.npy": b"1,2,3,4"}, "a=x.npy", "isn't a whole .npy or .npz file"),
        ({"x.npz": b"PK\3\4"}, "x.npz", "isn't a whole .npy or .npz file"),
        ({"x.npz": {"a": np.array([{}])}}, "x.npz", "isn't a whole .npy or .npz file"),
        ({"x.npz": {"a": np.zeros(10**5)}}, "x.npz", "CONFORMANCE_MAX_CASE_BYTES"),
    ],
)
def test_a_bad_input_names_what_is_wanted(
    difference, tmp_path, monkeypatch, files, options, message
):
    monkeypatch.setenv("CONFORMANCE_MAX_CASE_BYTES", "100000")
    write(tmp_path, files)
    with pytest.raises(UsageError, match=message):
        opened(difference, *options.split())


def test_floats_for_a_quantized_input_get_its_formula(tmp_path):
    np.save(tmp_path / "x.npy", A)
    path = models.unary("ABS", type_="int8", scale=0.5, zero_point=3).save(tmp_path)
    with pytest.raises(UsageError, match=r"quantize it as round\(x / 0.5\) \+ 3"):
        opened(path, tmp_path / "x.npy")


def test_a_value_goes_to_the_signatures_that_take_it(tmp_path):
    np.save(tmp_path / "x.npy", A)
    path = models.with_signatures(
        tmp_path, long=models.unary("ABS", (1, 9)), short=models.unary("EXP")
    )
    model = opened(path, f"x={tmp_path / 'x.npy'}")
    assert [call.random_inputs for call in model.calls] == [("in_0",), ()]
    assert arguments(model)[1] == [A.tolist()]


def text_model(folder):
    nodes = [
        node("Cast", "input_ids", "narrow", to=6),
        node("Gather", "table narrow", "words"),
        node("Add", "attention_mask position_ids", "y"),
    ]
    inputs = dict.fromkeys(("input_ids", "attention_mask", "position_ids"), np.zeros(1, np.int64))
    shapes = dict.fromkeys(inputs, ("batch", "tokens"))
    table = {"table": np.ones((50, 2), np.float32)}
    return saved(model_of(nodes, inputs, table, "words y", shapes=shapes), folder)


def test_a_text_model_gets_a_padded_sentence_of_real_tokens(tmp_path):
    model = opened(text_model(tmp_path))
    (([ids], [mask], [positions]),) = arguments(model)
    assert 25 < max(ids) < 50 and min(ids) >= 0
    assert (mask, positions) == ([1] * 12 + [0] * 4, list(range(16)))
    assert "assumes input_ids [1, 16]" in model.describe_inputs()[1]


def test_open_sizes_follow_what_is_given(tmp_path):
    np.save(tmp_path / "input_ids.npy", np.ones((2, 5), np.int64))
    ((_, mask, _),) = arguments(opened(text_model(tmp_path), tmp_path / "input_ids.npy"))
    assert np.shape(mask) == (2, 5)


def test_an_open_size_is_raised_until_the_model_works(tmp_path):
    weights, shapes = {"w": np.ones((1, 1, 100), np.float32)}, {"x": ["N", 1, "time"]}
    model = model_of([node("Conv", "x w")], {"x": A}, weights, shapes=shapes)
    assert np.shape(arguments(opened(saved(model, tmp_path)))) == (1, 1, 1, 1, 512)


@pytest.mark.parametrize(("domain", "sizes"), [("acme", [16]), ("", [16, 64, 1])])
def test_no_great_size_is_tried_for_a_node_that_never_works(tmp_path, monkeypatch, domain, sizes):
    tried, read = [], onnx_format.read_network

    def spy(path, inputs, **options):
        tried.append(inputs["x"].shape[1])
        return read(path, inputs, **options)

    monkeypatch.setattr(onnx_format, "read_network", spy)
    monkeypatch.setattr(calls, "GROWING_BYTES", 500)
    nodes = [node("Neg", "x", "a"), node("Magic", "a", "b", domain=domain), node("Conv", "b b")]
    arguments(opened(saved(model_of(nodes, {"x": A}, shapes={"x": [1, "time"]}), tmp_path)))
    assert tried == sizes


def test_an_image_of_open_size_is_more_than_a_pixel(tmp_path):
    path = models.unary("ABS", (1, 1, 1, 3), signature=(-1, -1, -1, 3)).save(tmp_path)
    assert np.shape(arguments(opened(path))) == (1, 1, 1, 64, 64, 3)


def test_a_cache_of_past_tokens_starts_empty_and_grows_with_its_mask(tmp_path):
    nodes = [node("Concat", "past.0 x", "present.0", axis=1), node("Mul", "present.0 mask", "y")]
    shapes = {"x": [1, "tokens"], "past.0": [1, "past_tokens"], "mask": [1, "past_tokens + 1"]}
    model = model_of(nodes, dict.fromkeys(shapes, A), outputs="y present.0", shapes=shapes)
    calls = arguments(opened(saved(model, tmp_path)))
    assert [[len(row) for (row,) in call] for call in calls] == [[16, 0, 16], [16, 16, 32]]
