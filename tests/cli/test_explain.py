import pytest
from command import run


def test_stops_at_first_invalid_step():
    process = run("explain", "(2,3,4).permute(2,0,1)[::-2, 1:].view(-1).flip(0)")
    assert process.returncode == 0
    for part in ("(4,2,3):(1,12,4)+0", "(2,1,3):(-2,12,4)+15", "needs_copy", "  15  19  23\n"):
        assert part in process.stdout
    assert "flip" not in process.stdout


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        (" ( 2, 3, ) . Permute( [1, 0] ) ", "(3,2):(1,3)+0"),
        ("(2,3):(4,1)+2.flip(axis=0)", "(2,3):(-4,1)+6"),
        ("(5).slice(0, step=-2)", "(3):(-2)+4"),
        ("describe (2,3).flip(0) at (1,2), 4-byte items", "(2,3):(-3,1)+3"),
        ("copy (5)[::2] from (5)[1:4], 4-byte items", "(3):(1)+1"),
        ("(3,3).diagonal()", "(3):(4)+0"),
        ("(2,3)[..., -1]", "(2):(3)+2"),
        ("(6).unflatten(0, (2,-1))", "(2,3):(3,1)+0"),
        ("(4)[None:None:-1]", "(4):(-1)+3"),
        ("(3)[-9223372036854775808:2]", "(2):(1)+0"),
    ],
)
def test_accepts_syntax_variants(text, layout):
    assert f"    {layout}\n" in run("explain", text).stdout


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("", 1, "expected a shape"),
        ("(2,3", 5, "the text ends"),
        ("(2,3).twist(1)", 7, 'unknown operation "twist"'),
        ("(2,3).select(0)", 15, "needs the argument index"),
        ("(2,3).flip(0,1)", 14, "one too many"),
        ("(2,3).flip(dim=0)", 12, "not one of flip(axis)"),
        ("(2,3) from (2,3)", 7, "expected '.'"),
        ("(2,3).flip(None)", 12, "must be an integer"),
        ("(2,3)[1:x]", 9, "expected ',' or ']'"),
        ("(2,9223372036854775808)", 4, "outside int64"),
    ],
)
def test_syntax_error_reports_column(text, column, cause):
    process = run("explain", text)
    assert process.returncode == 2
    assert f"column {column}: " in process.stderr and cause in process.stderr
    assert process.stderr.endswith(f"\n  {text}\n  {' ' * (column - 1)}^\n")
