"""Tests that the parser takes files as people save and type them."""

import pytest

from conformance import CaseError, load_cases

CLEAN = """\
cases:
  - name: größe
    op: MAX_POOL_2D
    inputs:
      x: {type: float32, shape: [1, 1, 2, 1], data: [1, 2]}
    params: {filter: 1, padding: same, activation: relu}
"""
SAVED_AS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "blank lines": CLEAN.replace("\n", "\n\n").encode(),
    "empty keys": f"{CLEAN}    description:\n    tags:\n    constants:\n    variations:\n".encode(),
    "markers": f"---\n{CLEAN}---\n".encode(),
    "letter case": CLEAN.replace("MAX_POOL_2D", "aneuralnetworks_max_pool_2d")
    .replace("float32", "Tensor_Float32")
    .replace("same", "SAME")
    .replace("relu", "ReLU")
    .encode(),
}


def file_mistakes(tmp_path, content):
    path = tmp_path / "t.yaml"
    path.write_bytes(content)
    with pytest.raises(CaseError) as error:
        load_cases(path)
    return str(error.value).replace(f"{path}:", "")


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, form):
    (tmp_path / "t.YML").write_bytes(SAVED_AS[form])
    (case,) = load_cases(tmp_path)
    assert case.id == "t/größe"
    constants = [operand.value for operand in case.model.main.operands if operand.is_constant]
    assert constants == [1] * 6


def test_numbers_and_names_follow_yaml_1_2(load):
    (case,) = load("""
        - name: no
          inputs: {y: {data: [1e-5, 2e1, -.5, 010, 0x10, 1.0e1]}, on: {data: [1]}}
          operations: [{op: ADD, inputs: [y, on], outputs: [n]}]
    """)
    assert case.id == "t/no"
    assert case.inputs[0].tolist() == pytest.approx([1e-5, 20, -0.5, 10, 16, 10])


def test_a_name_that_looks_like_a_number_stays_as_written(load):
    assert load("- {name: 1.10, op: ABS, inputs: {x: {data: [1]}}}")[0].id == "t/1.10"


def test_anchors_and_merge_keys(load):
    first, second = load("""
        - &base {name: a, op: ADD, inputs: {x: &x {data: [1]}, y: *x}}
        - {<<: *base, name: b, op: SUB}
    """)
    assert (first.model.operation_names, second.model.operation_names) == (["ADD"], ["SUB"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "1:1: a case file holds `cases:`"),
        (b"- name: a\n", "1:1: a case file holds `cases:`"),
        (b"Cases: []\n", "1:1: unknown key Cases; did you mean cases?"),
        (b"cases:\n  name: a\n", "2:3: a case file holds `cases:`, a list of cases, each starting"),
        (b"cases:\n\t- name: a\n", "replace tabs with spaces"),
        ("cases:\n- name: a\n  op:\xa0ADD\n  tags: b".encode(), "replace no-break spaces"),
        (b"cases:\n- {name: a\n", "3:1: not valid YAML"),
        (b"cases: []\n---\ncases: []\n", "3:1: a case file is one YAML document"),
        (CLEAN.encode("cp1252"), "2:14: invalid trailing UTF-8 octet; save the file as UTF-8"),
        (b"cases:\n- &a {name: *a}\n", "2:13: *a must come after the whole of an &a"),
        (b"cases:\n- {name: a, name: b}\n", "2:13: duplicate key name; it is already on line 2"),
        (b"cases:\n- " + b"[" * 200, "2:101: this nesting is past the limit of 100 levels"),
        (b"cases:\n- " + b"[" * 100_000, "nesting"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_broken_file_gets_its_position_and_cause(tmp_path, content, message):
    assert message in file_mistakes(tmp_path, content)


def test_a_tag_runs_no_code(tmp_path):
    content = f"cases:\n- !!python/object/apply:os.mkdir [{tmp_path / 'made'}]\n".encode()
    assert "2:3: YAML tags" in file_mistakes(tmp_path, content)
    assert not (tmp_path / "made").exists()


def test_an_alias_bomb_is_refused(tmp_path):
    levels = [f"  - &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    content = "\n".join(["definitions:", "  - &a0 [1]", *levels, "cases: []"]).encode()
    assert "set CONFORMANCE_MAX_ALIAS_NODES to raise it" in file_mistakes(tmp_path, content)


def test_the_file_size_limit_can_be_raised(tmp_path, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_MAX_FILE_BYTES", "100")
    assert "past the limit of 100 bytes" in file_mistakes(tmp_path, CLEAN.encode())
    monkeypatch.setenv("CONFORMANCE_MAX_FILE_BYTES", "1000")
    assert len(load_cases(tmp_path)) == 1
