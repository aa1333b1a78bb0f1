"""Grades one submission in Gradescope's container, whose /autograder is the working directory."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from ..api import check_job
from ..config.assignment import Assignment
from ..config.late_policy import compute_lateness
from ..grading.student import Job, open_runner
from ..model.codes import Finding, FindingCode, Status
from ..model.errors import log_internal_error
from ..model.results import Result, Verdict, to_json_number
from ..reports.feedback import format_total, iter_verdict_lines, remove_hints
from ..reports.terminal import escape_control_characters, strip_styles
from ..submissions import Person, collect_student, match_people
from ..utils.files import write_atomically
from .bundle import ASSIGNMENT_FILE, ROSTER_FILE

NOBODY_UID = 65534


def main() -> None:
    root = Path.cwd()
    results_path = root / "results/results.json"
    try:
        results = run_autograder(root)
    except Exception as error:
        output = f"{log_internal_error(error)} This is not your mark. Tell your instructor."
        results = {"score": 0, "output_format": "text", "output": output}
        write_atomically(results_path, json.dumps(results).encode())
        raise  # the log is discarded with the container, but instructors can read stderr
    write_atomically(results_path, json.dumps(results).encode())


def run_autograder(root: Path) -> dict[str, Any]:
    """Return the contents of results.json."""
    os.chdir(root / "source")  # the assignment's paths are relative to it
    assignment = msgspec.json.decode(Path(ASSIGNMENT_FILE).read_bytes(), type=Assignment)
    with TemporaryDirectory() as temp_directory:
        job = create_gradescope_job(root, Path(temp_directory), assignment)
        private_paths = [root / "source", root / "results"]
        with open_runner(
            [job],
            assignment,
            unconfined=False,
            private_paths=private_paths,
            fallback_uid=NOBODY_UID,
        ) as runner:
            result = check_job(job, assignment, runner)
    percent, reason = compute_lateness(job.submission, assignment)
    late_findings = [Finding(FindingCode.LATE, reason)] if reason else []
    result = replace(result, penalty_percent=percent, findings=(*result.findings, *late_findings))
    # Solutions are never shown, since a student could read them and resubmit.
    if assignment.feedback == "marks":
        result = remove_hints(result)
    # Hide the marks that `grader check` cannot give, or resubmitting would reveal the key.
    return serialize_results(result, is_visible=not (assignment.variants or assignment.packs))


def create_gradescope_job(root: Path, temp_directory: Path, assignment: Assignment) -> Job:
    roster = msgspec.json.decode(Path(ROSTER_FILE).read_bytes(), type=list[Person])
    metadata = json.loads((root / "submission_metadata.json").read_bytes())
    users = [parse_user(user) for user in metadata["users"]]
    people = [roster[match.row] for match in match_people(users, roster) if match.row is not None]
    submission = collect_student([root / "submission"], temp_directory)._replace(
        partners=[id for person in (*users, *people) for id in person.ids],  # for extensions
        submitted=datetime.fromisoformat(metadata["created_at"]),
    )
    students = [person.id for person in people] if assignment.variants else [""]
    return Job(submission, list(map(assignment.get_variant, students)))


def parse_user(user: Mapping[str, Any]) -> Person:
    """Ignore Gradescope's `id`, which could equal another student's number on the roster."""
    aliases = (str(user["sid"]),) if user.get("sid") else ()
    return Person(str(user.get("email", "")).lower(), user.get("name", ""), aliases)


def serialize_results(result: Result, is_visible: bool) -> dict[str, Any]:
    """Unless `is_visible`, Gradescope hides the marks until its due date."""
    unread_ids = (
        answer.id
        for answer in result.answers
        if answer.max_points and answer.status in (Status.BLANK, Status.UNREADABLE)
    )
    lines = [
        format_total(result) if is_visible else "Your marks will show after the due date.",
        f"Blank or unreadable: {', '.join(unread_ids) or 'none'}.",
        *(finding.message for finding in result.findings),
    ]
    visibility = "visible" if is_visible else "after_due_date"
    return {
        "score": to_json_number(result.score),
        "output": escape_control_characters("\n".join(lines)),
        **dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text"),
        "tests": [
            serialize_test(answer) | {"visibility": visibility}
            for answer in result.answers
            if answer.max_points or answer.status is not Status.BLANK
        ],
    }


def serialize_test(answer: Verdict) -> dict[str, Any]:
    output = strip_styles("\n".join(iter_verdict_lines(answer, 0, width=100, quote=True)))
    if answer.status.pending:  # a score of 0 would be displayed as a failure
        return {"name": f"{answer.id} (not marked yet)", "output": output}
    score, max_score = to_json_number(answer.points), to_json_number(answer.max_points)
    return {"name": answer.id, "output": output, "score": score, "max_score": max_score}


if __name__ == "__main__":
    main()
