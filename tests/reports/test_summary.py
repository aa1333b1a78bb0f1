"""The notices in the summary of `grader grade`."""


def test_rare_exercise_that_raises_the_maximum_is_reported(run_cli, write_class):
    sheets = {"s01.txt": "4.7: 0.752", "s02.txt": "4.7: 0.752\n4.9a: 0.27", "s03.txt": "4.7: 0.5"}
    command = ["grade", write_class(sheets), "-o", "marks", "--json"]
    output = run_cli(*command).stdout
    assert "2 points for what almost nobody attempted: 4.9 (s02)" in output
    assert "add --only 4.7" in output
    assert "almost nobody" not in run_cli(*command, "--only", "4.7,4.9").stdout
