"""How cost grows with the size of a Canvas class, and what an unchanged regrade saves."""

import runpy
import sys
import tempfile
from pathlib import Path

import notebooks
import sheets
from timing import GRADER, OUTPUT_DIRECTORY, Cost, build_grade_command, measure_median

SUPPORT = runpy.run_path(str(Path(__file__).resolve().parent.parent / "tests/support/downloads.py"))
SIZES = (1000, 3000, 10_000)
NOTEBOOK_COUNT = 200


def measure_canvas_class(size: int, temp_directory: Path) -> dict[str, Cost]:
    students = [SUPPORT["Student"](n, "Student", f"No{n}") for n in range(size)]
    samples = list(map(sheets.create_student, range(size)))
    uploads = [SUPPORT["Upload"](s, {"ch4.txt": samples[s.number].sheet}) for s in students]
    download = SUPPORT["write_canvas_download"](temp_directory / "download.zip", uploads)
    gradebook = SUPPORT["write_canvas_gradebook"](
        temp_directory / "gradebook.csv", students, maximum=5
    )
    grade = build_grade_command(download, "--roster", gradebook, "--only", ",".join(sheets.IDS))
    costs = {
        "grade": measure_median(grade, temp_directory, run_count=1),
        "regrade": measure_median(grade, temp_directory, run_count=1, keep_marks=True),
        "export": measure_median(
            [GRADER, "export", OUTPUT_DIRECTORY, gradebook],
            temp_directory,
            run_count=1,
            keep_marks=True,
        ),
    }
    expected = [f"{sample.score}.00" for sample in samples]
    if SUPPORT["read_mark_cells"](temp_directory / OUTPUT_DIRECTORY / "upload.csv") != expected:
        sys.exit("The exported marks are not the expected ones.")
    return costs


def format_cost(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.cpu_seconds:.2f} CPU s, {cost.megabytes:.0f} MB"


def main(temp_directory: Path) -> None:
    costs_by_size = {size: measure_canvas_class(size, temp_directory) for size in SIZES}
    for step, small in costs_by_size[SIZES[0]].items():
        for size, costs in costs_by_size.items():
            print(f"{step}, {size} students: {format_cost(costs[step])}")
        large = costs_by_size[SIZES[-1]][step]
        print(
            f"  {SIZES[-1] / SIZES[0]:g}x the class: {large.cpu_seconds / small.cpu_seconds:.1f}x "
            f"the CPU time, {large.megabytes / small.megabytes:.1f}x the memory"
        )
    first = notebooks.measure_class(NOTEBOOK_COUNT, temp_directory)
    regrade = measure_median(notebooks.GRADE, temp_directory, keep_marks=True)
    print(f"grade, {NOTEBOOK_COUNT} notebooks: {first.seconds:.1f} s")
    print(
        f"regrade, unchanged: {format_cost(regrade)}: {first.seconds / regrade.seconds:.0f}x faster"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        main(Path(temp_directory))
