import re
from html import unescape
from pathlib import Path

import pytest
from support.browsing import BASE_URL, send_request
from support.downloads import ONE, Upload, write_canvas_download
from support.helpers import read_csv_rows, read_feedback

from grader.web.review import ReviewSite

HIDDEN_INPUT = r'type="hidden" name="(\w+)" value="(.*?)"'
PROSE_ANSWER = "roc.a: The log odds are positive there."


def prepare_decision(site, id, rubric_item, query="", **form_fields):
    """Load the page of question `id`, and return a function that submits its form."""
    path = f"/question/{id}{query}"
    page = send_request(site, path).text
    form = {name: unescape(value) for name, value in re.findall(HIDDEN_INPUT, page)}
    form |= {"comment": form["shown"], "points": "", "item": rubric_item, **form_fields}
    return lambda: send_request(site, path, form, follow_redirects=True)


def get_work_form(site):
    """Return the hidden fields of the home page's form for a penalty or a total."""
    return dict(re.findall(HIDDEN_INPUT, send_request(site, "/").text))


def undo_decision(site, response):
    """Press Undo on the page in `response`."""
    url = unescape(re.search(r'action="(/undo.*?)"', response.text)[1])
    return site.test_client().post(url, BASE_URL, follow_redirects=True)


def read_grade_column(name):
    return [row[name] for row in read_csv_rows("marks/grades.csv")]


@pytest.fixture
def create_review(run_cli, write_class):
    """A function that adds `files` to the class, grades it and returns its review site."""

    def create_review(files, *options):
        run_cli("grade", write_class(files), "--out", "marks", "--jobs", 1, *options)
        return ReviewSite(Path("marks"))

    return create_review


@pytest.fixture
def late_site(run_cli):
    """The review site for one submission that is flagged as late, but has no time."""
    write_canvas_download(Path("download.zip"), [Upload(ONE, {"a.txt": "4.7: 0.752"}, late=True)])
    policy = 'deadline = 2026-10-05\ntime_zone = "UTC"\n[late]\npercent_per_day = 10'
    Path("hw.toml").write_text(policy)
    run_cli("grade", "download.zip", "--out", "marks", "--assignment", "hw.toml")
    return ReviewSite(Path("marks"))


def test_form_from_before_a_regrade_stores_nothing(create_review):
    site = create_review({"s01.txt": PROSE_ANSWER})
    submit = prepare_decision(site, "roc.a", "1:")
    create_review({"s01.txt": "roc.a: Now I say something else."})
    assert "Nothing was done" in submit().text
    assert read_grade_column("roc.a") == ["review"]


def test_repeated_submit_does_not_grade_the_next_answer(create_review):
    site = create_review(
        {"s01.txt": PROSE_ANSWER, "s02.txt": "roc.a: Something else is the reason."}
    )
    submit = prepare_decision(site, "roc.a", "1:")
    submit()
    submit()
    assert sorted(read_grade_column("roc.a")) == ["1", "review"]


@pytest.mark.parametrize("points", ["2", "-1", "nan", "many", ""])
def test_invalid_points_are_rejected(create_review, points):
    response = prepare_decision(create_review({"s01.txt": PROSE_ANSWER}), "roc.a", f"{points}:")()
    assert (response.status_code, read_grade_column("roc.a")) == (400, ["review"])
    assert "from 0 to 1" in response.text


def test_shared_wrong_answer_is_overridden_for_the_whole_group(create_review):
    site = create_review({"s01.txt": "4.7: 0.69", "s02.txt": "4.7: 0.69", "s03.txt": "4.7: 0.3"})
    prepare_decision(site, "4.7", "1:", "?all=1")()
    assert read_grade_column("4.7") == ["1", "1", "0"]


def test_equal_text_with_unequal_points_is_not_grouped(create_review):
    table = "roc.b.table: A=2, B=2, C=2, D=2\n"
    site = create_review({"s01.txt": "roc.b.error: 0.5", "s02.txt": f"{table}roc.b.error: 0.5"})
    assert "1 student" in send_request(site, "/question/roc.b.error?all=1").text


def test_references_to_attachments_are_not_grouped(create_review):
    site = create_review({"s01.txt": "4.7: see attached\n4.6b: 5", "s02.txt": "4.7: see attached"})
    assert "1 student" in send_request(site, "/question/4.7").text


def test_question_added_after_a_student_was_graded_is_reviewed(create_review, write_class):
    create_review({"s01.txt": "4.7: 0.752"}, "--only", "4.7")
    (write_class({}) / "s01.txt").unlink()
    site = create_review({"s02.txt": "4.7: 0.752\n4.6b: 50"}, "--only", "4.7,4.6b")
    prepare_decision(site, "4.6b", "0.5:")()
    assert read_grade_column("4.6b") == ["0.5", "1"]


def test_only_attachments_can_be_downloaded(create_review):
    site = create_review({"s01.txt": "4.7: 0.752", "s02.pdf": "%PDF-1.4 work"})
    link = re.search(r'href="(/files/\w+/0)', send_request(site, "/question/4.7").text)[1]
    with send_request(site, link) as download:
        assert download.data == b"%PDF-1.4 work"
        assert download.headers["Content-Disposition"].startswith("attachment")
    assert send_request(site, "/files/../0").status_code == 404


def test_late_submission_without_a_time_is_pending_until_a_penalty_is_set(late_site):
    assert (read_grade_column("penalty"), read_grade_column("score")) == (["review"], ["1"])
    page = send_request(late_site, "/").text
    for expected in ["onestudent (4101)", "flags", "2026-10-05 23:59", "10%"]:
        assert expected in page
    assert "onestudent" not in send_request(late_site, "/?hide=1").text
    response = send_request(
        late_site, "/penalty", {**get_work_form(late_site), "percent": "20"}, follow_redirects=True
    )
    assert "Nothing is pending" in response.text
    assert (
        read_grade_column("penalty"),
        read_grade_column("score"),
        read_grade_column("notes"),
    ) == (["0.2"], ["0.8"], [""])
    undo_decision(late_site, response)
    assert read_grade_column("penalty") == ["review"]


def test_scan_accepts_a_total_unless_it_was_replaced(create_review):
    site = create_review({"s01.txt": "4.6a: 0.378", "s02.pdf": "%PDF-1.4 first"})
    stale_form = get_work_form(site)
    create_review({"s02.pdf": "%PDF-1.4 second"})
    assert "Nothing was done" in send_request(site, "/total", {**stale_form, "points": "2"}).text
    response = send_request(
        site, "/total", {**get_work_form(site), "points": "1.5"}, follow_redirects=True
    )
    assert (read_grade_column("score"), read_grade_column("pending"), get_work_form(site)) == (
        ["1", "1.5"],
        ["0", "0"],
        {},
    )
    undo_decision(site, response)
    assert read_grade_column("pending") == ["0", "2"]


def test_total_is_not_a_rubric_item_and_can_be_set_again_for_a_new_scan(create_review):
    site = create_review({"s01.txt": "4.6a: 0.378", "s02.pdf": "%PDF-1.4 first"})
    send_request(site, "/total", {**get_work_form(site), "points": "1.5"})
    assert "0.75 of 1" not in send_request(site, "/question/4.6a?all=1").text
    create_review({"s02.pdf": "%PDF-1.4 second"})
    send_request(site, "/total", {**get_work_form(site), "points": "1.5"})
    assert "Nothing is pending" in send_request(site, "/").text


def test_dropped_student_is_not_reviewed(create_review, run_cli):
    site = create_review({"s01.txt": "4.6a: 0.378", "s02.pdf": "%PDF-1.4 work"})
    run_cli("override", "marks", "s02", "--drop")
    assert ("Nothing is pending" in send_request(site, "/").text, get_work_form(site)) == (True, {})
    assert send_request(site, "/question/4.6a?all=1&at=1").status_code == 302


def test_names_with_commas_are_separated_by_semicolons(create_review):
    Path("roster.csv").write_text('id,name\ns01,"One, Student"\ns02,"Two, Student"')
    site = create_review(
        {"s01.txt": PROSE_ANSWER, "s02.txt": PROSE_ANSWER}, "--roster", "roster.csv"
    )
    assert re.search(r"\w+, Student; \w+, Student", send_request(site, "/question/roc.a").text)


def test_undo_reverts_only_the_decision_from_its_tab(create_review):
    site = create_review(
        {"s01.txt": PROSE_ANSWER, "s02.txt": "4.4d: Few rows are near."}, "--only", "roc.a,4.4d"
    )
    first_response = prepare_decision(site, "roc.a", "1:")()
    prepare_decision(site, "4.4d", "0.5:")()
    assert "Undo" not in send_request(site, "/").text
    undo_decision(site, first_response)
    assert (read_grade_column("roc.a"), read_grade_column("4.4d")) == (
        ["review", "0"],
        ["0", "0.5"],
    )


def test_undo_reverts_the_decisions_of_a_tab_in_reverse_order(create_review):
    site = create_review({"s01.txt": PROSE_ANSWER})
    last = re.search(r"last=\d+", prepare_decision(site, "roc.a", "1:")().text)[0]
    page = undo_decision(site, prepare_decision(site, "roc.a", "0.5:", f"?all=1&{last}")())
    assert read_grade_column("roc.a") == ["1"]
    undo_decision(site, page)
    assert read_grade_column("roc.a") == ["review"]


@pytest.mark.parametrize("later_points", [["0.5"], ["0.5", "1"]])
def test_undo_is_rejected_after_a_later_override(create_review, run_cli, later_points):
    site = create_review({"s01.txt": PROSE_ANSWER})
    page = prepare_decision(site, "roc.a", "1:")()
    for points in later_points:
        run_cli("override", "marks", "s01", "roc.a", points)
    assert "Nothing was undone" in undo_decision(site, page).text
    assert read_grade_column("roc.a") == later_points[-1:]


def test_stale_form_does_not_overwrite_a_comment(create_review, run_cli):
    site = create_review({"s01.txt": PROSE_ANSWER})
    submit = prepare_decision(site, "roc.a", "1:", comment="Mine.")
    run_cli("override", "marks", "s01", "roc.a", "--comment", "Theirs.")
    response = submit()
    assert (response.status_code, read_grade_column("roc.a")) == (409, ["review"])
    assert "Your comment was: Mine." in response.text
    assert "Theirs." in read_feedback("s01")


def test_stale_form_does_not_overwrite_points_with_a_total(create_review, run_cli):
    site = create_review({"s01.txt": "4.6a: 0.378", "s02.pdf": "%PDF-1.4"})
    form = get_work_form(site)
    run_cli("override", "marks", "s02", "4.6a", "1")
    assert "Nothing was done" in send_request(site, "/total", {**form, "points": "0"}).text
    assert read_grade_column("4.6a") == ["1", "1"]


def test_stale_form_does_not_overwrite_a_penalty(late_site):
    form = get_work_form(late_site)
    send_request(late_site, "/penalty", {**form, "percent": "20"})
    assert "Nothing was done" in send_request(late_site, "/penalty", {**form, "percent": "50"}).text
    assert read_grade_column("penalty") == ["0.2"]


def test_form_from_before_max_points_changed_stores_nothing(create_review):
    site = create_review({"s01.txt": PROSE_ANSWER})
    submit = prepare_decision(site, "roc.a", "1:")
    Path("hw.toml").write_text('[points]\n"roc.a" = 4')
    create_review({}, "--assignment", "hw.toml")
    assert (submit().status_code, read_grade_column("roc.a")) == (409, ["review"])


def test_equal_text_with_different_images_is_not_grouped(create_review):
    files = {f"s0{n}/a.txt": "roc.a: handwritten" for n in (1, 2)}
    site = create_review(files | {"s01/scan.jpg": "one", "s02/scan.jpg": "two"})
    prepare_decision(site, "roc.a", "1:")()
    assert sorted(read_grade_column("roc.a")) == ["1", "review"]


def test_students_with_different_comments_are_not_grouped(create_review, run_cli):
    site = create_review({"s01.txt": PROSE_ANSWER, "s02.txt": PROSE_ANSWER})
    run_cli("override", "marks", "s02", "roc.a", "--comment", "See me.")
    assert "1 student" in send_request(site, "/question/roc.a").text


def test_entered_comment_is_appended_to_a_rubric_comment(create_review):
    site = create_review({"s01.txt": PROSE_ANSWER})
    prepare_decision(site, "roc.a", "0.5:Too brief.", comment="Good start.")()
    assert "Too brief. Good start." in read_feedback("s01")


def test_entered_comment_survives_a_validation_error(create_review):
    response = prepare_decision(
        create_review({"s01.txt": PROSE_ANSWER}), "roc.a", "7:", comment="Good start."
    )()
    assert 'name="comment" value="Good start."' in response.text
