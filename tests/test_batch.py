import os

import pytest
from support.helpers import ROOT, get_codes, index_by_id, read_csv_rows

import grader


def test_sample_class(tmp_path):
    results = grader.grade(ROOT / "submissions", tmp_path)
    rows = read_csv_rows(tmp_path / "grades.csv")
    assert [row["score"] for row in rows] == ["12", "7", "1", "6.5", "3.5", "0", "0", "5", "5"]
    assert (rows[5]["roc.a"], rows[5]["pending"]) == ("review", "11")
    assert {row["student"] for row in read_csv_rows(tmp_path / "review.csv")} == {"s06"}
    assert len(list((tmp_path / "feedback").iterdir())) == len(results)
    assert "GPA term" in (tmp_path / "feedback/s03.html").read_text(encoding="utf-8")


def test_everyone_is_graded_on_exercises_that_anyone_attempted(write_class):
    results = grader.grade(write_class({"s1.txt": "4.6a: 0.378\n4.9a:", "s2.txt": "4.7: 0.752"}))
    assert [list(index_by_id(result)) for result in results] == [["4.6a", "4.6b", "4.7"]] * 2


def test_only_option_selects_the_graded_ids(write_class):
    source = write_class({"s1.txt": "4.6a: 0.378\n4.7: 0.752"})
    (result,) = grader.grade(source, only=["4.9", "4.6a"])
    assert (list(index_by_id(result)), result.score) == (["4.6a", "4.9a", "4.9b"], 1)


def test_files_and_directories_with_one_stem_are_one_student(write_class):
    files = {
        "s2.txt": "4.6a: 0.378",
        "s2.json": '{"4.6b": 50}',
        "s2/deep/more.md": "4.7: 0.752",
        "s10/a.txt": "",
        ".DS_Store": "",
        "__MACOSX/._s2.txt": "",
        "s2.txt~": "4.6a: 0.5",
    }
    results = grader.grade(write_class(files))
    assert [(result.student, result.score) for result in results] == [("s2", 3), ("s10", 0)]


def test_symlink_is_not_followed(write_class):
    source = write_class({"s1.txt": "4.7: 0.752"})
    (source / "s2.txt").symlink_to(source / "s1.txt")
    result = grader.grade(source)[1]
    assert (result.score, result.pending, get_codes(result)) == (0, 1, ["link"])


def test_file_limit_affects_only_the_student_who_exceeds_it(write_class):
    source = write_class({"s1.txt": "4.7: 0.752", **{f"s2/{n}.txt": "" for n in range(201)}})
    assert [get_codes(result) for result in grader.grade(source)] == [[], ["too_many_files"]]


def test_job_count_does_not_change_results(write_class):
    source = write_class({f"s{n}.txt": f"4.6b: {n}\n4.7: 0.{n + 600}" for n in range(200)})
    assert grader.grade(source, jobs=2) == grader.grade(source, jobs=1)


def test_regrade_backs_up_an_edited_grades_file(write_class, tmp_path):
    source, directory = write_class({"s1.txt": "4.7: 0.752"}), tmp_path / "out"
    grader.grade(source, directory)
    grader.grade(source, directory)
    assert not (directory / "grades.1.csv").exists()
    (directory / "grades.csv").write_text("edited")
    grader.grade(source, directory)
    assert (directory / "grades.1.csv").read_text() == "edited"
    assert read_csv_rows(directory / "grades.csv")[0]["score"] == "1"


def test_output_directory_inside_the_source_is_not_a_student(write_class):
    source = write_class({"s1.txt": "4.7: 0.752"})
    assert grader.grade(source, source / "marks") == grader.grade(source, source / "marks")


def test_student_text_is_escaped_in_csv(write_class, tmp_path):
    source = write_class(
        {"=1+1.txt": "4.7: @cmd(\x1b[2J", os.fsdecode(b"s\xff.json"): '{"4.7": "\\ud800"}'}
    )
    grader.grade(source, tmp_path / "out")
    first, second = read_csv_rows(tmp_path / "out/review.csv")
    assert (first["student"], first["written"]) == ("'=1+1", "'@cmd(\ufffd[2J")
    assert (second["student"], second["written"]) == ("s\\xff", "\ufffd")


@pytest.mark.parametrize(
    "target", ["grader.kinds.Number.matches", "grader.grading.student.collect_answers"]
)
def test_internal_error_is_pending_and_exits_with_3(write_class, monkeypatch, run_cli, target):
    monkeypatch.setattr(target, lambda *args: 1 / 0)
    source = write_class({"s1.txt": "4.7: 0.752"})
    outcome = run_cli("grade", source, "--out", "out", "--only", "4.7")
    (row,) = read_csv_rows("out/grades.csv")
    assert (outcome.exit_code, row["4.7"], row["pending"]) == (3, "grader_error", "1")


def test_answers_that_differ_between_files_give_one_finding(write_class):
    draft, final = "4.6a: 0.378\n4.6b: 1\n4.7: 0.5", "4.6a:  0.378\n4.6b: 50\n4.7: 0.752"
    (result,) = grader.grade(write_class({"s01/draft.txt": draft, "s01/final.txt": final}))
    assert result.findings == (("repeated_id", "More than one answer is given for 4.6b, 4.7."),)
