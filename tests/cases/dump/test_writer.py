"""Tests that written cases load as they were, in the brief form and in the exact one."""

import textwrap

import numpy as np
import pytest

from conformance.cases import Selection, load_cases
from conformance.cases.dump.writer import readable_text, write_readable
from conformance.generator import generate
from tests.cases.content import content, write_case
from tests.support import write_cases


def assert_round_trip(cases, folder):
    write_readable(cases, folder / "written.yaml")
    for case, loaded in zip(cases, load_cases([folder / "written.yaml"]), strict=True):
        assert content(loaded) == content(case), case.id
        assert (loaded.description, loaded.tags) == (case.description, case.tags)


@pytest.mark.slow
def test_the_smoke_cases_load_as_they_were(tmp_path):
    assert_round_trip(load_cases(selection=Selection(tags=("smoke",))), tmp_path)


@pytest.mark.slow
def test_generated_cases_load_as_they_were(tmp_path):
    assert_round_trip([generate(0, index) for index in range(150)], tmp_path)


def test_an_exact_case_gets_named_parameters(tmp_path):
    exact = """
        - name: pool
          inputs:
            image: {type: TENSOR_QUANT8_ASYMM, shape: [1, 2, 2, 1], scale: 0.1, data: [1, 2, 3, 4]}
          constants:
            p: {type: INT32, data: 1}
            one: {type: INT32, data: 1}
            two: {type: INT32, data: 2}
            a: {type: INT32, data: 3}
          operations:
            - {op: MAX_POOL_2D, operands: [image, p, one, two, two, two, a], outputs: [y]}
          outputs:
            y: {type: TENSOR_QUANT8_ASYMM, shape: [1, 1, 2, 1], scale: 0.1, expect: [4, 4]}
    """
    (case,) = load_cases([write_cases(tmp_path / "t.yaml", exact)])
    assert readable_text(case) == textwrap.dedent("""\
        cases:
          - name: pool
            op: MAX_POOL_2D
            inputs:
              image: {type: quant8_asymm, shape: [1, 2, 2, 1], scale: 0.1, data: [1, 2, 3, 4]}
            params:
              padding: same
              stride: {height: 2, width: 1}
              filter: 2
              activation: relu6
            expect: [4, 4]
    """)


def test_long_tensors_go_into_files_once(tmp_path):
    entry = "- {name: long, op: ADD, inputs: {a: {shape: [99]}, b: {shape: [99], data: {fill: 2}}}}"
    (case,) = load_cases([write_cases(tmp_path / "t.yaml", entry)])
    assert_round_trip([case, case], tmp_path)
    (file,) = tmp_path.glob("*.npy")
    assert np.array_equal(np.load(file), case.inputs[0])
    assert "{fill: 2.0}" in (tmp_path / "written.yaml").read_text()
    assert "<99 values>" in readable_text(case)


@pytest.mark.parametrize("name", ["1e3", "null", "../../x", "a: b # c", "$x", "été"])
def test_odd_names_and_numbers_survive(name, tmp_path):
    entry = f"""
        - name: "{name}"
          description: "two\\nlines \\e[2J"
          op: MAXIMUM
          inputs:
            "{name}": {{shape: [70, 1]}}
            odd: {{data: [-0.0, .inf, .nan, 1e-45, 3.4028235e38, 0.1]}}
    """
    assert_round_trip(load_cases([write_cases(tmp_path / "t.yaml", entry)]), tmp_path)
    assert len(list(tmp_path.glob("written.*.npy"))) == 1


def test_the_exact_form_keeps_names_and_declarations(load, tmp_path):
    (case,) = load("""
        - name: sum
          op: ADD
          inputs: {"a; b": {shape: [300]}, "1e3": {data: [2]}}
          outputs: ["y (scaled)"]
    """)
    write_case(case, path := tmp_path / "case.yaml")
    (loaded,) = load_cases([path])
    assert content(loaded) == content(case)
    main = loaded.model.main
    ends = [*main.input_operands, *main.output_operands]
    assert [operand.name for operand in ends] == ["a; b", "1e3", "y (scaled)"]
    assert "y (scaled): {type: float32, shape: [300]}" in path.read_text()
    assert np.array_equal(np.load(tmp_path / "tensor_1.npy"), case.inputs[0])
