"""The practice server, and the file in which it stores a student's draft answers.

Drafts are graded by writing the same sheet or script that the student can download.
"""

import secrets
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import msgspec
from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ..api import check_files
from ..config.assignment import Assignment
from ..model.errors import UsageError
from ..model.results import Result
from ..packs.question_set import FieldsByExercise, QuestionSet
from ..packs.variants import combine_seeds, create_seeded_variant
from ..reports.html.answers import render_answer, render_solution
from ..reports.starters import create_starter
from ..spec import Exercise, Field
from ..utils.files import write_atomically
from .server import LocalSite, render_page

PRACTICE_FORMAT = 1
DOWNLOAD_NAMES = SHEET_NAME, SCRIPT_NAME = "answers.txt", "answers.py"
SEED_RANGE = range(10_000, 100_000)


class PracticeState(msgspec.Struct, forbid_unknown_fields=True):
    """The content of practice.json, whose keys are these field names."""

    format: int
    last_seeds: dict[str, str] = {}  # by exercise key
    fixed: dict[str, str] = {}  # drafts by field key, for exercises without variants
    by_seed: dict[str, dict[str, str]] = {}  # drafts by seed, and then by field key

    def get_drafts(self, seed: str) -> dict[str, str]:
        """Return the non-blank drafts that apply under `seed`, by field key."""
        drafts = self.fixed | self.by_seed.get(seed, {})
        return {key: text for key, text in drafts.items() if text.strip()}

    def collect_drafts(
        self, selection: FieldsByExercise, seeds: Mapping[str, str]
    ) -> dict[str, str]:
        """Return the draft of each field under its exercise's seed. `seeds` is by exercise key."""
        collected: dict[str, str] = {}
        for exercise, fields in selection.items():
            drafts = self.get_drafts(seeds.get(exercise.key, ""))
            collected |= {field.key: drafts[field.key] for field in fields if field.key in drafts}
        return collected

    def get_latest_seed(self, exercise_key: str, field_keys: Set[str]) -> str:
        """Return the seed under which any of `field_keys` was last answered."""
        last_seed = self.last_seeds.get(exercise_key, "")
        seeds = [last_seed, *reversed(self.by_seed)]
        return next((s for s in seeds if field_keys & self.get_drafts(s).keys()), last_seed)

    def list_seeds_with_drafts(self, field_keys: Set[str]) -> list[str]:
        """Return the seeds under which any of `field_keys` has a draft."""
        return [seed for seed, drafts in self.by_seed.items() if field_keys & drafts.keys()]


class PracticeStore:
    def __init__(self, file: Path) -> None:
        self.file, self.lock = file, Lock()
        self.load_state()  # rejects an unrelated file at startup

    def load_state(self) -> PracticeState:
        if not self.file.exists():
            return PracticeState(PRACTICE_FORMAT)
        try:
            state = msgspec.json.decode(self.file.read_bytes(), type=PracticeState)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise UsageError(
                f"{self.file} does not hold saved practice ({error}), and was left as it is. "
                "Name another with --file."
            ) from None
        if state.format > PRACTICE_FORMAT:
            raise UsageError(f"{self.file} was written by a later version of the grader. Upgrade.")
        return state

    @contextmanager
    def edit_state(self) -> Iterator[PracticeState]:
        """Yield the state under a lock, and save it unless an exception is raised."""
        with self.lock:
            yield (state := self.load_state())
            write_atomically(self.file, msgspec.json.format(msgspec.json.encode(state)))


class PracticeSite(LocalSite):
    def __init__(self, assignment: Assignment, file: Path, default_seed: str | None) -> None:
        super().__init__()
        self.assignment, self.default_seed = assignment, default_seed
        self.store = PracticeStore(file)
        self.get("/", endpoint="home")(self.show_home)
        self.get("/exercise/<id>")(self.show_exercise)
        self.get("/solution/<id>")(self.show_solution)
        self.get(f"/<any('{SHEET_NAME}', '{SCRIPT_NAME}'):filename>")(self.download_drafts)
        self.post("/answer/<id>")(self.save_draft)
        self.post("/numbers/<id>")(self.change_seed)

    def get_requested_variant(self, default_seed: str = "") -> QuestionSet:
        """The seed is in the URL, so an open page keeps its numbers when another changes seed."""
        variant = create_seeded_variant(request.args.get("seed", default_seed))
        return self.assignment.question_set.with_variant(variant)

    def get_latest_seeds(self, state: PracticeState, selection: FieldsByExercise) -> dict[str, str]:
        """Return a seed for each exercise that has variants, by exercise key."""
        return {
            exercise.key: state.get_latest_seed(exercise.key, {field.key for field in fields})
            for exercise, fields in selection.items()
            if self.assignment.question_set.has_variants(exercise.id)
        }

    def show_home(self) -> str:
        question_set, state = self.get_requested_variant(), self.store.load_state()
        selection = question_set.select(question_set.ids)
        seeds = self.get_latest_seeds(state, selection)
        drafts = state.collect_drafts(selection, seeds)
        downloads: list[tuple[str, str | None]] = [
            (name, None) for name in DOWNLOAD_NAMES if select_drafted(name, selection, drafts)
        ]
        # A file has one seed for each exercise, so earlier seeds are separate downloads.
        for seed in state.by_seed:
            superseded = {e: fs for e, fs in selection.items() if seeds.get(e.key, seed) != seed}
            for name in DOWNLOAD_NAMES:
                if select_drafted(name, superseded, state.get_drafts(seed)):
                    downloads.append((name, seed))
        return render_page(
            "practice_home.html", exercises=selection, drafts=drafts, downloads=downloads
        )

    def show_exercise(self, id: str) -> str:
        state, (exercise, _) = (
            self.store.load_state(),
            select_field(self.assignment.question_set, id),
        )
        last_seed = state.last_seeds.get(exercise.key, "")
        question_set = self.get_requested_variant(self.default_seed or last_seed)
        exercise, _ = select_field(question_set, id)
        return render_page(
            "practice_exercise.html",
            title=f"{exercise.id} {exercise.title}",
            exercise=exercise,
            drafts=state.get_drafts(question_set.variant.seed),
            hash_draft=hash_draft,
            has_variants=question_set.has_variants(exercise.id),
            seed=question_set.variant.seed,
            used_seeds=state.list_seeds_with_drafts({field.key for field in exercise.fields}),
        )

    def show_solution(self, id: str) -> str:
        _, field = select_field(self.get_requested_variant(), id)
        return render_solution(field)

    def save_draft(self, id: str) -> ResponseReturnValue:
        """Store the posted text, unless it would overwrite a version that the page has not seen."""
        question_set = self.get_requested_variant()
        exercise, field = select_field(question_set, id)
        seed, text = question_set.variant.seed, request.form["text"].replace("\r\n", "\n")
        version = hash_draft(text)
        with self.store.edit_state() as state:
            stored_version = hash_draft(state.get_drafts(seed).get(field.key, ""))
            if stored_version not in (request.form.get("version", stored_version), version):
                raise UsageError(
                    "A newer version was saved from another page. "
                    "Copy this text if you need it, and reload."
                )
            if question_set.has_variants(exercise.id):
                state.by_seed.setdefault(seed, {})[field.key] = text
                state.last_seeds[exercise.key] = seed
            else:
                state.fixed[field.key] = text
        return self.render_reply(question_set, exercise, field), {"Draft-Version": version}

    def render_reply(self, question_set: QuestionSet, exercise: Exercise, field: Field[Any]) -> str:
        """Show the verdict if Check was pressed, or else only how the draft is parsed."""
        if not (is_check := "check" in request.form) and field.starter:
            return ""  # code is not run while it is being typed
        result = self.grade_drafts(
            SCRIPT_NAME if field.starter else SHEET_NAME, question_set, exercise
        )
        verdicts = {verdict.id: verdict for verdict in result.answers}
        verdict = verdicts.get(field.id)
        return render_page(
            "practice_reply.html",
            is_check=is_check,
            field=field,
            result=result,
            verdict=verdict,
            feedback=verdict and is_check and render_answer(verdict, exercise, field, verdicts),
        )

    def grade_drafts(self, filename: str, question_set: QuestionSet, exercise: Exercise) -> Result:
        drafts = self.store.load_state().get_drafts(question_set.variant.seed)
        content = fill_starter(filename, question_set, {exercise: exercise.fields}, drafts)
        with TemporaryDirectory(prefix="grader-") as temp_directory:
            file = Path(temp_directory, filename)
            file.write_text(content, "utf-8")
            return check_files([file], self.assignment)

    def change_seed(self, id: str) -> ResponseReturnValue:
        """Switch the exercise to the posted seed, or to a random one."""
        exercise, _ = select_field(self.assignment.question_set, id)
        seed = request.form.get("seed", str(secrets.choice(SEED_RANGE)))
        with self.store.edit_state() as state:
            state.last_seeds[exercise.key] = seed
        return redirect(url_for("show_exercise", id=id, seed=seed))

    def download_drafts(self, filename: str) -> Response:
        """Each exercise has its latest seed, unless the URL names one seed for all."""
        question_set, state = self.assignment.question_set, self.store.load_state()
        selection = question_set.select(question_set.ids)
        seeds = self.get_latest_seeds(state, selection)
        if "seed" in request.args:
            seeds = dict.fromkeys(seeds, request.args["seed"])
        drafts = state.collect_drafts(selection, seeds)
        keys = [e.key for e in select_drafted(filename, selection, drafts) if e.key in seeds]
        question_set = question_set.with_variant(combine_seeds({key: seeds[key] for key in keys}))
        content = fill_starter(
            filename, question_set, question_set.select(question_set.ids), drafts
        )
        headers = {"Content-Disposition": f"attachment; filename={filename}"}
        return Response(content, headers=headers, mimetype="text/plain")


def hash_draft(text: str) -> str:
    """Return the version of a draft, with which concurrent edits are detected."""
    return sha256(text.strip().encode(errors="replace")).hexdigest()[:16]


def select_field(question_set: QuestionSet, id: str) -> tuple[Exercise, Field[Any]]:
    """Return the first field that `id` names. Raise `UsageError` if there is none."""
    exercise, fields = next(iter(question_set.select([id]).items()))
    return exercise, fields[0]


def fill_starter(
    filename: str, question_set: QuestionSet, selection: FieldsByExercise, drafts: Mapping[str, str]
) -> str:
    drafted = select_drafted(filename, selection, drafts)
    return create_starter(question_set, drafted, Path(filename).suffix, drafts)


def select_drafted(
    filename: str, selection: FieldsByExercise, drafts: Mapping[str, str]
) -> FieldsByExercise:
    """Return the fields that belong in `filename`, for each exercise where any has a draft.

    Code belongs in the script, and every other answer on the sheet.
    """
    is_script = filename == SCRIPT_NAME
    in_file = {e: [f for f in fs if bool(f.starter) == is_script] for e, fs in selection.items()}
    return {e: fields for e, fields in in_file.items() if any(f.key in drafts for f in fields)}
