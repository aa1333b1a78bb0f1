"""R submissions, sandboxed and audited, beside plain Rscript on the same files."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import GRADER, Command, measure_commands, require_scores

DATA = Path(__file__).resolve().parent.parent / "reference/data"
JOB_COUNT, ROUND_COUNT, SCORE = 2, 3, 10
# Both read the same file, so plain Rscript needs none of the textbook's packages.
SCRIPT_TEMPLATE = """\
library(MASS); library(class); library(e1071)
set.seed({seed})
weeks <- read.csv("{data}/Weekly.csv", stringsAsFactors = TRUE)[sample(1089), ]
summary(weeks)
past <- weeks[weeks$Year < 2009, ]
recent <- weeks[weeks$Year >= 2009, ]
up <- function(chances) ifelse(chances > 0.5, "Up", "Down")
answers <- list()
fit <- glm(Direction ~ Lag2, binomial, past)
summary(fit)
"""
PREDICTIONS = {
    "d": 'up(predict(fit, recent, type = "response"))',
    "e": "predict(lda(Direction ~ Lag2, past), recent)$class",
    "f": "predict(qda(Direction ~ Lag2, past), recent)$class",
    "g": 'knn(past["Lag2"], recent["Lag2"], past$Direction)',
    "h": "predict(naiveBayes(Direction ~ Lag2, past), recent)",
}
PART = """\
predicted <- {code}
answers[["4.13{part}.table"]] <- table(predicted, actual = recent$Direction)
answers[["4.13{part}.accuracy"]] <- mean(predicted == recent$Direction)
"""


def compare_with_rscript(
    title: str, grader_command: Command, r_commands: list[Command], directory: Path
) -> None:
    """Alternate the two, so that load affects both equally. The first round is a warm-up."""
    rounds = []
    for _ in range(ROUND_COUNT + 1):
        shutil.rmtree(directory / "out", ignore_errors=True)
        baseline_time = measure_commands([(command, directory) for command in r_commands])
        rounds.append(
            (measure_commands([(grader_command, directory)]).seconds, baseline_time.seconds)
        )
    graded, bare = (median(seconds) for seconds in zip(*rounds[1:], strict=True))
    ratios = sorted(a / b for a, b in rounds[1:])
    print(
        f"{title}: {graded:.2f} s, Rscript {bare:.2f} s, "
        f"{median(ratios):.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


def build_rscript_command(files: list[Path]) -> Command:
    return ["sh", "-c", 'for file; do Rscript "$file" || exit 2; done', "sh", *files]


def main(size: int) -> None:
    if not shutil.which("Rscript"):
        sys.exit("This needs R.")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "class").mkdir()
        files = [directory / f"class/s{n}.R" for n in range(size)]
        parts = "".join(PART.format(part=part, code=code) for part, code in PREDICTIONS.items())
        for seed, file in enumerate(files):
            file.write_text(SCRIPT_TEMPLATE.format(seed=seed, data=DATA) + parts)
        subprocess.run(
            [GRADER, "grade", "class", "--out", "out"], cwd=directory, capture_output=True
        )
        require_scores(directory / "out", {file.stem: SCORE for file in files})
        compare_with_rscript(
            "check of one script",
            [GRADER, "check", files[0]],
            [build_rscript_command(files[:1])],
            directory,
        )
        # Rscript writes each plot to a file, which the grader does not.
        (plotting := directory / "plotting.R").write_text(files[0].read_text() + "pairs(weeks)")
        compare_with_rscript(
            "the same with a plot",
            [GRADER, "check", plotting],
            [build_rscript_command([plotting])],
            directory,
        )
        grade: Command = [GRADER, "grade", "class", "--out", "out", "--jobs", str(JOB_COUNT)]
        r_commands = [build_rscript_command(files[job::JOB_COUNT]) for job in range(JOB_COUNT)]
        compare_with_rscript(
            f"grade of {size} scripts, {JOB_COUNT} jobs", grade, r_commands, directory
        )


if __name__ == "__main__":
    for size in (24, 100):
        main(size)
