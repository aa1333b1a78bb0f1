"""The request handlers of `grader review`. Each decision updates the gradebook and the outputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from flask import abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ..config.assignment import Assignment
from ..config.late_policy import describe_policy
from ..documents.loading import read_markup, read_program
from ..gradebook import overrides, queries, review_queue
from ..gradebook.attachments import list_attachments
from ..gradebook.enrollment import get_graded_students
from ..gradebook.store import (
    Change,
    Gradebook,
    find_later_changes,
    get_setting,
    open_gradebook,
    transaction,
    undo_change,
)
from ..model.errors import UnreadableError, UsageError
from ..model.results import Question
from ..packs.question_set import QuestionSet
from ..reports.html.pages import create_answer_card
from ..reports.output_directory import update_outputs
from ..reports.terminal import format_count
from .server import LocalSite, render_page

MAX_GROUP_NAMES = 12
MAX_GROUP_INDEX = 10**9  # a larger one could overflow SQLite's OFFSET
# Every link keeps these query parameters. `last` is the number of the tab's latest change.
PERSISTENT_PARAMETERS = ("hide", "all", "last")
STALE_PAGE_MESSAGE = (
    "That has changed since the page was opened, or was marked already. Nothing was done."
)


class Decision(NamedTuple):
    """A change that can be undone."""

    summary: str
    url: str  # the page on which it was made, whose `last` parameter names the previous decision


class StalePageError(UsageError):
    """A form came from a page that no longer shows what is stored."""


class ReviewSite(LocalSite):
    def __init__(self, directory: Path) -> None:
        super().__init__()
        self.directory = directory.resolve()
        self.decisions: dict[str, Decision] = {}  # by change number
        self.canceled_changes: set[int] = set()  # those that were undone, and those that undid them
        self.notices: list[str] = []  # for the next page
        with open_gradebook(directory) as gradebook:
            self.assignment = get_setting(gradebook, "assignment", Assignment)
        self.url_defaults(add_persistent_parameters)
        self.get("/", endpoint="home")(self.show_home)
        self.get("/report")(self.show_report)
        self.get("/question/<id>")(self.show_question)
        self.get("/files/<receipt>/<int:index>")(self.download_attachment)
        self.post("/question/<id>")(self.save_grade)
        self.post("/penalty")(self.save_penalty)
        self.post("/total")(self.save_total)
        self.post("/undo")(self.undo_decision)

    def show_home(self, error_message: str = "") -> str:
        with open_gradebook(self.directory) as gradebook:
            assignment = get_setting(gradebook, "assignment", Assignment)
            questions = queries.list_questions(gradebook)
            counts = review_queue.count_queued_answers(gradebook)
            students = review_queue.list_fully_pending_students(gradebook)
            records = [queries.get_student_record(gradebook, student) for student in students]
            return self.render_review_page(
                "review_home.html",
                error_message,
                toggle_names_url=get_toggle_names_url("home"),
                title=assignment.title or "Review",
                get_version=partial(review_queue.compute_submission_version, gradebook, questions),
                question_counts=[(question, counts[question.id]) for question in questions],
                undecided_penalties=list(review_queue.iter_undecided_penalties(gradebook)),
                late_policy=describe_policy(assignment.late),
                pending_submissions=[
                    (record, list_attachments(self.directory, record.receipt)) for record in records
                ],
                max_score=sum(question.max_points for question in questions),
            )

    def show_report(self) -> ResponseReturnValue:
        return send_file(self.directory / "report.html")

    def show_question(
        self, id: str, error_message: str = "", unsaved_comment: str | None = None
    ) -> Response | str:
        """Show the answer group whose index is the query parameter `at`."""
        include_all = bool(request.args.get("all"))
        index = min(max(request.args.get("at", 0, type=int), 0), MAX_GROUP_INDEX)
        with open_gradebook(self.directory) as gradebook:
            question = overrides.find_question(gradebook, id)
            group = review_queue.get_answer_group(gradebook, question.key, index, include_all)
            if not group and error_message:
                return self.show_home(error_message)
            if not group:
                return redirect(get_next_question_url(gradebook, question))
            record = queries.get_student_record(gradebook, group.first_student)
            (verdict,) = queries.load_result(gradebook, group.first_student, [question]).answers
            ids = review_queue.list_group_members(gradebook, question.key, group.id, include_all)
            question_set = self.load_question_set(gradebook).with_variant(record.variant)
            stored_comment = " ".join(verdict.comment.splitlines())
            return self.render_review_page(
                "review_question.html",
                error_message,
                toggle_names_url=get_toggle_names_url("show_question", id=question.id),
                title=f"Review {question.id}",
                question=question,
                queued_count=review_queue.count_queued_answers(gradebook)[question.id],
                group=group,
                group_index=index,
                members=[
                    queries.get_student_record(gradebook, id).person for id in ids[:MAX_GROUP_NAMES]
                ],
                version=review_queue.compute_rows_version(gradebook, ids, [question]),
                stored_comment=stored_comment,
                comment=stored_comment if unsaved_comment is None else unsaved_comment,
                card=create_answer_card(verdict, question_set, {}, "hints"),
                rubric_items=review_queue.list_rubric_items(gradebook, question),
                receipt=record.receipt,
                files=create_previews(list_attachments(self.directory, record.receipt)),
            )

    def download_attachment(self, receipt: str, index: int) -> ResponseReturnValue:
        paths = list_attachments(self.directory, receipt) if receipt.isalnum() else []
        if index >= len(paths):
            abort(404)
        path = paths[index]
        name = f"work{path.suffix}" if request.args.get("hide") else path.name
        return send_file(path, "application/octet-stream", as_attachment=True, download_name=name)

    def save_grade(self, id: str) -> ResponseReturnValue:
        """Give every student in the form's group its points or rubric item, and its comment."""
        form, include_all = request.form, bool(request.args.get("all"))
        new_comment = form["comment"] if form["comment"] != form["shown"] else None
        points_text, _, rubric_comment = form.get("item", form["points"]).partition(":")
        comment = " ".join(dict.fromkeys(filter(None, [rubric_comment, new_comment])))
        try:
            with self.begin_change() as (change, students):
                gradebook = change.gradebook
                question = overrides.find_question(gradebook, id)
                students += review_queue.list_group_members(
                    gradebook, question.key, form["group"], include_all
                )
                require_version(review_queue.compute_rows_version(gradebook, students, [question]))
                points = None
                if points_text != "clear":
                    points = overrides.parse_amount(points_text, question.max_points)
                for student in students:
                    overrides.set_manual_grade(change, student, question, points)
                    if rubric_comment or new_comment is not None:
                        overrides.set_comment(change, student, question, comment)
        except StalePageError as error:
            # The page may now show another answer, so the comment is quoted and not filled in.
            suffix = f" Your comment was: {new_comment}" if new_comment else ""
            return self.show_question(id, f"{error}{suffix}"), 409
        except UsageError as error:
            return self.show_question(id, str(error), new_comment), 400
        grade = "its automatic mark" if points is None else f"{points} of {question.max_points:g}"
        summary = f"{question.id}: {grade}, for {format_count(len(students), 'student')}."
        index = request.args.get("at")
        return self.record_and_redirect(change, summary, "show_question", id=id, at=index)

    def save_penalty(self) -> ResponseReturnValue:
        with self.begin_submission_change() as (change, student):
            overrides.set_manual_penalty(change, student, request.form["percent"])
        return self.record_and_redirect(change, "A late penalty.", "home")

    def save_total(self) -> ResponseReturnValue:
        with self.begin_submission_change() as (change, student):
            questions = queries.list_questions(change.gradebook)
            overrides.set_total(change, student, questions, request.form["points"])
        return self.record_and_redirect(change, "A total.", "home")

    def undo_decision(self) -> ResponseReturnValue:
        if not (decision := self.decisions.pop(request.args.get("last", ""), None)):
            return redirect(url_for("home"))
        undone_number = int(request.args["last"])
        with self.begin_change() as (change, students):
            if find_later_changes(change.gradebook, undone_number) - self.canceled_changes:
                self.notices.append("That was changed again since. Nothing was undone.")
            else:
                students += undo_change(change, undone_number)
                self.canceled_changes |= {undone_number, change.number}
                self.notices.append(f"Undone, for {format_count(len(students), 'student')}.")
        return redirect(decision.url)

    @contextmanager
    def begin_change(self) -> Iterator[tuple[Change, list[str]]]:
        """Yield a change, and a list to fill with the students whose feedback to rewrite."""
        students: list[str] = []
        with open_gradebook(self.directory) as gradebook:
            with transaction(gradebook):
                yield Change(gradebook), students
            update_outputs(gradebook, self.directory, self.notices.append, students)

    @contextmanager
    def begin_submission_change(self) -> Iterator[tuple[Change, str]]:
        """Yield a change and the form's student, unless the form's version is stale."""
        with self.begin_change() as (change, students):
            gradebook, student = change.gradebook, request.form["student"]
            if student not in get_graded_students(gradebook):
                raise StalePageError(STALE_PAGE_MESSAGE)
            questions, record = (
                queries.list_questions(gradebook),
                queries.get_student_record(gradebook, student),
            )
            require_version(review_queue.compute_submission_version(gradebook, questions, record))
            students.append(student)
            yield change, student

    def record_and_redirect(
        self, change: Change, summary: str, endpoint: str, **parameters: Any
    ) -> ResponseReturnValue:
        """Record `change` as a decision, and redirect to a page that offers to undo it."""
        if not change.is_empty:
            self.decisions[str(change.number)] = Decision(summary, url_for(endpoint, **parameters))
            parameters["last"] = change.number
        return redirect(url_for(endpoint, **parameters))

    def load_question_set(self, gradebook: Gradebook) -> QuestionSet:
        """Reuse `self.assignment`, which caches its packs, unless a regrade has changed it."""
        if (assignment := get_setting(gradebook, "assignment", Assignment)) != self.assignment:
            self.assignment = assignment
        edition = get_setting(gradebook, "edition", str)
        return self.assignment.question_set.with_edition_name(edition)

    def render_review_page(self, template: str, error_message: str, **values: Any) -> str:
        notices, self.notices = [*self.notices, *filter(None, [error_message])], []
        return render_page(
            template,
            notices=notices,
            decision=self.decisions.get(request.args.get("last", "")),
            hide_names=request.args.get("hide"),
            include_all=request.args.get("all"),
            **values,
        )


def require_version(current_version: str) -> None:
    if request.form.get("version") != current_version:
        raise StalePageError(STALE_PAGE_MESSAGE)


def add_persistent_parameters(endpoint: str, parameters: dict[str, Any]) -> None:
    for name in PERSISTENT_PARAMETERS:
        parameters.setdefault(name, request.args.get(name))


def get_toggle_names_url(endpoint: str, **parameters: Any) -> str:
    hide = None if request.args.get("hide") else 1
    return url_for(endpoint, at=request.args.get("at"), hide=hide, **parameters)


def get_next_question_url(gradebook: Gradebook, current: Question) -> str:
    """Return the URL of the next question that has answers to show, or else of the home page."""
    questions = queries.list_questions(gradebook)
    counts = review_queue.count_queued_answers(gradebook)
    for question in questions[questions.index(current) + 1 :]:
        if request.args.get("all") or counts[question.id]:
            return url_for("show_question", id=question.id)
    return url_for("home")


MAX_PREVIEW_COUNT = 10
MAX_PREVIEW_CHARACTERS = 100_000
MAX_PREVIEW_IMAGE_BYTES = 10_000_000
IMAGE_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
DOWNLOAD_ONLY_SUFFIXES = (".pdf", ".rtf")


class FilePreview(NamedTuple):
    name: str
    text: str = ""
    image: tuple[str, bytes] | None = None  # the media type and the content


def create_previews(files: Sequence[Path]) -> Iterator[FilePreview]:
    for index, file in enumerate(files):
        yield create_preview(file) if index < MAX_PREVIEW_COUNT else FilePreview(file.name)


def create_preview(file: Path) -> FilePreview:
    suffix = file.suffix.lower()
    if suffix in IMAGE_MEDIA_TYPES and file.stat().st_size <= MAX_PREVIEW_IMAGE_BYTES:
        return FilePreview(file.name, image=(IMAGE_MEDIA_TYPES[suffix], file.read_bytes()))
    if suffix not in DOWNLOAD_ONLY_SUFFIXES:
        with suppress(UnreadableError):  # the file can still be downloaded
            text = read_notebook_source(file) if suffix == ".ipynb" else read_markup(file)
            if len(text) > MAX_PREVIEW_CHARACTERS:
                text = f"{text[:MAX_PREVIEW_CHARACTERS]}\n\nDownload the file to see the rest."
            return FilePreview(file.name, text.replace("\r\n", "\n"))
    return FilePreview(file.name)


def read_notebook_source(file: Path) -> str:
    cells = read_program(file).cells
    return "\n\n".join(f"── {cell.name}, {cell.kind.name.lower()}\n{cell.text}" for cell in cells)
