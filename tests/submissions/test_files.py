"""Unpacking valid and invalid zips, and links."""

import errno
import random
import zipfile
from pathlib import Path

import pytest
from support.collected import (
    SHEET,
    collect_download,
    collect_empty_files,
    collect_source,
    read_files,
    write_table,
)
from support.downloads import ONE, TWO, Student, Upload, create_zip, write_zip
from support.helpers import get_codes

from grader import UsageError
from grader.submissions import collect_student


def test_nested_zips_are_detected_by_content(tmp_path):
    files = {
        "a.zip": create_zip({"work.txt": '{"cells": [{"cell_type": ""}]}'}),
        "b.docx": create_zip(SHEET),
    }
    submission = collect_student([write_zip(tmp_path / "s01.txt", files)], tmp_path / "temp")
    assert [file.name for file in submission.files] == ["work.txt", "b.docx"]
    assert (submission.student, submission.code) == ("s01", submission.files[:1])


def test_paths_stay_in_the_temp_directory(tmp_path):
    names = ["../../up.txt", f"{tmp_path}/absolute.txt", "..\\..\\up.txt", "C:/drive.txt"]
    source = write_zip(tmp_path / "s01.zip", dict.fromkeys(names, ""))
    submission = collect_student([source], tmp_path / "temp")
    assert len(set(submission.files)) == 4
    assert all(file.resolve().is_relative_to(tmp_path / "temp") for file in submission.files)


def test_a_student_with_one_name_is_not_a_hidden_file(tmp_path):
    upload = Upload(Student(1, ".", "One"), SHEET)
    (submission,) = collect_download(tmp_path, "moodle", upload).submissions
    assert read_files(submission) == SHEET


def create_single_file_zip(**attributes):
    info = zipfile.ZipInfo("a.txt")
    for name, value in attributes.items():
        setattr(info, name, value)
    return create_zip({info: "4.7: 0.752"})


def create_encrypted_zip():
    content = bytearray(create_zip(SHEET))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


def create_nested_zip(depth):
    return create_zip({"a": create_nested_zip(depth - 1)} if depth > 1 else SHEET)


INVALID_ZIPS = {
    "truncated": (create_zip(SHEET)[:40], "broken_file"),
    "corrupt": (create_single_file_zip().replace(b"0.752", b"0.753"), "broken_file"),
    "bzip2": (create_single_file_zip(compress_type=zipfile.ZIP_BZIP2), "broken_file"),
    "long name": (create_zip({"a" * 300: ""}), "broken_file"),
    "deep directories": (create_zip({"a/" * 1500 + "a": ""}), "broken_file"),
    "link": (create_single_file_zip(external_attr=0o120777 << 16), "link"),
    "encrypted": (create_encrypted_zip(), "encrypted"),
    "empty": (create_zip({}), "empty_file"),
    "too large": (create_zip({"a.txt": bytes(2_000_000)}), "file_too_large"),
    "nested": (create_nested_zip(depth=4), "file_too_large"),
    "many files": (create_zip({str(n): "" for n in range(201)}), "too_many_files"),
    "many ignored files": (create_zip({f".git/{n}": "" for n in range(400)}), "too_many_files"),
}


@pytest.mark.parametrize(("content", "code"), INVALID_ZIPS.values(), ids=INVALID_ZIPS)
def test_an_invalid_zip_affects_only_its_student(tmp_path, monkeypatch, content, code):
    monkeypatch.setattr("grader.submissions.files.MAX_UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr("grader.submissions.files.MAX_ZIP_ENTRIES", 300)
    uploads = [Upload(ONE, {"work.zip": content}), Upload(TWO, SHEET)]
    one, two = collect_download(tmp_path, "moodle", *uploads).submissions
    assert (one.files, get_codes(one), read_files(two), get_codes(two)) == ([], [code], SHEET, [])


def test_a_damaged_zip_never_raises(tmp_path):
    original, rng = create_zip({**SHEET, "é/b.zip": create_zip(SHEET)}), random.Random(0)
    for n in range(300):
        content = bytearray(original)
        content[rng.randrange(4, len(original))] = rng.randrange(256)
        (tmp_path / "s01.zip").write_bytes(content)
        submission = collect_student([tmp_path / "s01.zip"], tmp_path / str(n))
        assert submission.files or submission.findings


def test_a_link_in_an_unzipped_download_is_not_followed(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/onestudent_4101_90551_a.txt").symlink_to(write_table(tmp_path, "private"))
    (submission,) = collect_source(tmp_path / "class").submissions
    assert (submission.files, get_codes(submission)) == ([], ["link"])


def test_a_full_disk_raises_a_usage_error(tmp_path, monkeypatch):
    def raise_disk_full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "mkdir", raise_disk_full)
    with pytest.raises(UsageError, match="is full"):
        collect_empty_files(tmp_path, "s01.txt")
