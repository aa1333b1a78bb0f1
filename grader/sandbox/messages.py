"""The protocol between the parent and a worker: typed plain data, never pickles.

The R harness uses the same field names, or the field order where a struct is `array_like`.
"""

from enum import StrEnum, auto
from typing import IO, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ..model.codes import Finding, FindingCode
from ..model.errors import CodeFailedError, NeedsReviewError
from ..model.review_policy import ReviewCause
from ..spec import Drawing
from . import limits

ANSWERS_VARIABLE = "answers"
COMPUTED = -1  # among an answer's steps, if its value involves a call and not only literals
UNSEEDED = -2  # among an answer's steps, if it comes from another draw of a random split
MAX_TEXT_LENGTH, MAX_RECORDS, MAX_CLASSES = 300, 20_000, 255
type Rows = list[list[Any]]
type ShortText = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]


def to_short_text(value: object) -> str:
    return str(value)[:MAX_TEXT_LENGTH].encode(errors="replace").decode()


class Location(Struct, frozen=True):
    file: ShortText  # or the name of a notebook's cell
    line: int = 0
    function: ShortText = ""

    def __str__(self) -> str:
        parts = (
            self.file,
            self.line and f"line {self.line}",
            self.function and f"in {self.function}",
        )
        return ", ".join(part for part in parts if part)


class FailureCause(StrEnum):
    EXCEPTION = auto()
    NOT_IMPLEMENTED = auto()  # as starter code raises
    MISSING_DEPENDENCY = auto()  # the grader lacks a library, a version or a data set
    TERMINATED = auto()  # the worker exceeded a limit, exited or broke the protocol


class Failure(Struct, frozen=True):
    """An error in a student's code, classified by the process that held the exception."""

    cause: FailureCause
    summary: ShortText  # completes "Your code ..."
    location: Location | None = None
    dependency: ShortText = ""  # completes "The grader lacks ..."
    missing_files: Annotated[tuple[ShortText, ...], Meta(max_length=2)] = ()
    unavailable: ShortText = ""  # packages or data whose absence may explain an error in R

    @property
    def description(self) -> str:
        location = f" ({self.location})" if self.location else ""
        condition = f", when run without {self.unavailable}" if self.unavailable else ""
        return f"{self.summary}{location}{condition}"

    @property
    def is_missing_dependency(self) -> bool:
        return self.cause is FailureCause.MISSING_DEPENDENCY

    @property
    def finding(self) -> Finding:
        message = f"Your code {self.description}."
        if self.is_missing_dependency:
            message += f" The grader lacks {self.dependency}."
            return Finding(FindingCode.GRADER_LACKS, message)
        return Finding(FindingCode.CODE_FAILED, message)

    def to_error(self) -> NeedsReviewError | CodeFailedError:
        if self.is_missing_dependency:
            return NeedsReviewError(self.finding.message, ReviewCause.MISSING_DEPENDENCY)
        return CodeFailedError(self.description)


class FitPredict(Struct, tag=True):
    """Fit a classifier to `X` and `y`, then predict `queries`."""

    X: Rows
    y: list[Any]
    queries: Rows
    options: dict[str, int] = {}
    # Another X and y: the same model is fitted to them before, and a second model after.
    other: tuple[Rows, list[Any]] | None = None


class Call(Struct, tag=True):
    """Call a function. Lists are passed as arrays."""

    arguments: list[Any]
    capture_output: bool = False  # fill in `Outcome.printed` and `Outcome.drawing`


type Experiment = FitPredict | Call


class Outcome(Struct):
    value: Any = None
    error: Failure | None = None
    changed_input: bool = False
    printed: str = ""
    drawing: Drawing | None = None
    forbidden_call: ShortText = ""  # the first library function that did the student's work


class AnswerValue(Struct):
    """An item of `answers`: JSON, a figure, the name of a function or class, or a failure."""

    id: ShortText
    json: str = ""
    drawing: Drawing | None = None
    name: ShortText = ""
    failure: Failure | None = None
    steps: list[int] = []  # the indices of the steps that the value may depend on


class StepOutput(Struct):
    """What one statement printed or displayed."""

    cell: int  # an index into `Load.cells`
    line: int  # the statement's first line in that cell, counted from 1
    steps: list[int]  # the indices of the steps that the text may depend on
    text: str


class MatrixRecord(Struct, frozen=True, array_like=True):
    columns: int
    floats: bytes


class FitRecord(Struct, frozen=True, array_like=True):
    kind: ShortText
    X: int  # an index into `Evidence.matrices`
    y: bytes  # for each row, the index of its class in the model's class order
    step: int
    has_intercept: bool = True  # the model adds one itself
    neighbor_count: int = 0
    is_penalized: bool = False
    is_standard: bool = True  # it has the standard settings, so the audit can recompute it


class PredictionRecord(Struct, frozen=True, array_like=True):
    fit: int  # an index into `Evidence.fits`
    X: int
    predicted: bytes  # encoded as `Fit.y` is
    step: int
    is_implicit: bool = False  # these are fitted values, which the fit computes implicitly


class Evidence(Struct, array_like=True):
    matrices: Annotated[list[MatrixRecord], Meta(max_length=MAX_RECORDS)]
    fits: Annotated[list[FitRecord], Meta(max_length=MAX_RECORDS)]
    predictions: Annotated[list[PredictionRecord], Meta(max_length=MAX_RECORDS)]
    is_complete: bool = True


class Load(Struct, tag=True):
    cells: list[tuple[str, str]]  # name and source; a script is one cell
    is_notebook: bool = False
    files: dict[str, bytes] = {}
    datasets: dict[str, bytes] = {}
    variables: dict[str, str] = {}  # variable names, by answer id
    module: str = "__main__"
    fatal_steps: dict[int, str] = {}  # `Failure.summary` of each step that ended an earlier worker
    language: str = "python"  # or "r"
    transcribe: bool = False  # fill in `Loaded.transcript` and `Loaded.values`
    seed: int = 0  # for code that sets none


class Perform(Struct, tag=True):
    id: str
    experiments: list[Experiment]


class ProbeTargets(Struct, tag=True):
    """Resources of the parent that a sandboxed worker must not be able to access."""

    pack_file: str
    user_file: str
    pid: int
    address: tuple[str, int]


class Ready(Struct, tag=True):
    error: ShortText = ""
    pid: int = 0


class Step(Struct, tag=True, frozen=True):
    """The worker is about to run this statement, which may set the answer `id`."""

    index: int
    location: Location | None = None  # None while a value is being serialized
    id: ShortText = ""


class Raised(Struct, tag=True):
    """The current step raised an exception."""

    failure: Failure
    is_secondary: bool = False  # `failure` is the earlier one that caused this exception
    is_environmental: bool = False  # it may not occur with the student's libraries and files


class Loaded(Struct, tag=True):
    answers: Annotated[list[AnswerValue], Meta(max_length=1000)]
    evidence: Evidence | None = None
    has_dict: bool = False
    transcript: list[StepOutput] = []
    # The functions, small figures and 0/1 vectors that the steps made, each with its one step.
    values: list[AnswerValue] = []


class Performed(Struct, tag=True):
    outcomes: list[Outcome]


class Probed(Struct, tag=True):
    guarantees: dict[str, bool]  # whether each holds


type Request = Load | Perform
type Reply = Ready | Step | Raised | Loaded | Performed | Probed
REQUEST_DECODER, REPLY_DECODER = msgspec.msgpack.Decoder(Request), msgspec.msgpack.Decoder(Reply)


def send_message(stream: IO[bytes], message: Request | Reply) -> None:
    body = msgspec.msgpack.encode(message)
    stream.write(len(body).to_bytes(4) + body)
    stream.flush()


def receive_message(stream: IO[bytes], decoder: msgspec.msgpack.Decoder[Any]) -> Any:
    """Raise `EOFError` if `stream` is closed, and `ValueError` if the message is invalid."""
    if len(header := stream.read(4)) < 4:
        raise EOFError
    if (size := int.from_bytes(header)) > limits.MAX_MESSAGE_BYTES:
        raise ValueError("too much output")
    try:
        return decoder.decode(stream.read(size))
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError("a garbled reply") from error
