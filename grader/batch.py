"""Grades a class: collects submissions, grades changed ones, stores the marks, writes reports."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from shutil import disk_usage, rmtree
from tempfile import TemporaryDirectory, gettempdir

from .config.assignment import Assignment
from .config.late_policy import find_policy_warnings, select_attempt
from .config.loading import DEFAULT_OPTIONS, Options, StrPath, load_assignment
from .gradebook.attachments import store_attachments
from .gradebook.cache import Cache, hash_inputs, open_cache
from .gradebook.continuity import require_same_class
from .gradebook.enrollment import get_dropped_students, get_missing_students
from .gradebook.options import require_stored_options, serialize_options
from .gradebook.queries import load_results
from .gradebook.store import open_gradebook
from .gradebook.sync import sync_gradebook
from .grading.student import GradedSubmission, Job, grade_submission, open_runner
from .model.codes import FindingCode
from .model.errors import UsageError
from .model.results import ClassResult, Event
from .reports.output_directory import remove_feedback, require_gradebook, write_outputs
from .reports.summary import describe_rare_exercises
from .sandbox.limits import MAX_DISK_BYTES, MB
from .submissions import CollectedClass, Submission, collect_class, get_column_id
from .submissions.records import compute_fingerprint
from .utils.pool import map_in_processes

type ProgressCallback = Callable[[int, int], object]  # called with (done_count, total_count)

TEMP_DIRECTORY_PREFIX = ".unpacked-"


def grade_class(
    source: StrPath,
    output_directory: StrPath | None = None,
    options: Options = DEFAULT_OPTIONS,
    progress: ProgressCallback | None = None,
) -> ClassResult:
    """Grade the submissions in `source`. Without `output_directory`, nothing is stored."""
    source = Path(source)
    directory = None if output_directory is None else Path(output_directory).resolve()
    if not source.exists():
        raise UsageError(f"{source} does not exist.")
    if directory == source.resolve():
        raise UsageError("The output folder must not be the folder of submissions.")
    assignment = load_assignment(options)
    instructor_paths = [directory, options.assignment, assignment.roster, assignment.secret_file]
    private_paths = [Path(p).resolve() for p in (*instructor_paths, *assignment.packs) if p]
    if directory:
        require_gradebook(directory)
    with open_cache(directory) as cache, open_gradebook(directory, create=True) as gradebook:
        stored_options = serialize_options(options)
        if not options.new_settings:
            require_stored_options(gradebook, assignment, stored_options)
        with create_unpack_directory(directory) as temp_directory:
            collected = collect_submissions(source, Path(temp_directory), assignment, private_paths)
            jobs = [create_class_job(s, assignment) for s in collected.submissions]
            private_paths += [source.resolve(), Path(temp_directory)]
            graded, reused_count = grade_jobs(
                jobs, assignment, options, cache, private_paths, progress
            )
            if not options.same_class:
                require_same_class(gradebook, source.resolve(), assignment, jobs, graded)
            if directory:
                store_attachments(directory, jobs, graded)
        notices = list(find_policy_warnings(assignment, collected))
        events = sync_gradebook(
            gradebook, source.resolve(), assignment, stored_options, jobs, graded, collected.missing
        )
        notices += describe_rare_exercises(gradebook, assignment)
        if directory:
            remove_renamed_feedback(directory, events)
            results = write_outputs(gradebook, directory, notices.append, jobs=options.jobs)
        else:
            results = load_results(gradebook)
        missing = [person.id for person in get_missing_students(gradebook)]
        dropped = sorted(get_dropped_students(gradebook))
    unmatched = [student for student in collected.unmatched if student not in dropped]
    return ClassResult(results, events, missing, unmatched, notices, reused_count, dropped)


def create_unpack_directory(output_directory: Path | None) -> TemporaryDirectory[str]:
    """Create it in `output_directory`, so that the next run can remove what a killed run left."""
    if output_directory:
        for stale_directory in output_directory.glob(f"{TEMP_DIRECTORY_PREFIX}*"):
            rmtree(stale_directory, ignore_errors=True)
    return TemporaryDirectory(prefix=TEMP_DIRECTORY_PREFIX, dir=output_directory)


def collect_submissions(
    source: Path, temp_directory: Path, assignment: Assignment, excluded_paths: Sequence[Path]
) -> CollectedClass:
    is_id = assignment.question_set.has_id_in_any_edition
    return collect_class(
        source,
        temp_directory,
        roster=assignment.load_roster(),
        skip=excluded_paths,
        column_id=partial(get_column_id, is_id, assignment.columns),
        group_work=assignment.group_work,
    )


def create_class_job(submission: Submission, assignment: Assignment) -> Job:
    students = [submission.student, *submission.partners]
    is_unknown = assignment.variants and FindingCode.UNMATCHED in dict(submission.findings)
    variants = [] if is_unknown else list(dict.fromkeys(map(assignment.get_variant, students)))
    attempt = select_attempt(submission, assignment)
    return Job(attempt, variants, fingerprint=compute_fingerprint(attempt.files))


def grade_jobs(
    jobs: Sequence[Job],
    assignment: Assignment,
    options: Options,
    cache: Cache,
    private_paths: Sequence[Path],
    progress: ProgressCallback | None,
) -> tuple[dict[str, GradedSubmission], int]:
    """Return each student's graded submission, and the number that came from `cache`."""
    input_hashes = hash_inputs(jobs, assignment, options.unconfined)
    graded = {} if options.fresh else cache.load_entries(input_hashes)
    stale_jobs = [job for job in jobs if job.student not in graded]
    with closing(grade_in_processes(stale_jobs, assignment, options, private_paths)) as outputs:
        for job, output in zip(stale_jobs, outputs, strict=True):
            if job.submission.code:
                require_disk_space()
            graded[job.student] = output
            cache.store_entry(job.student, input_hashes[job.student], output)
            if progress:
                progress(len(graded), len(jobs))
    cache.commit()
    return graded, len(jobs) - len(stale_jobs)


def grade_in_processes(
    jobs: Sequence[Job], assignment: Assignment, options: Options, private_paths: Sequence[Path]
) -> Generator[GradedSubmission]:
    with open_runner(jobs, assignment, options.unconfined, private_paths=private_paths) as runner:
        if runner and options.jobs > 1:
            runner.close()  # otherwise the forked processes would share its fork server
        grade_job = partial(grade_submission, assignment, runner=runner)
        script_count = sum(bool(job.submission.code) for job in jobs)
        yield from map_in_processes(grade_job, jobs, options.jobs, script_count)


def require_disk_space() -> None:
    """Without this check, code that fails on a full disk would be graded and cached as crashed."""
    if disk_usage(gettempdir()).free < MAX_DISK_BYTES:
        raise UsageError(
            f"Students' code needs {MAX_DISK_BYTES // MB} MB free in {gettempdir()}. "
            "Make room or set TMPDIR, and run this again."
        )


def remove_renamed_feedback(output_directory: Path, events: Sequence[Event]) -> None:
    """Remove feedback filed under a former id, which could be returned to the wrong student."""
    for event in events:
        if event.kind == "id":
            remove_feedback(output_directory, event.old)
