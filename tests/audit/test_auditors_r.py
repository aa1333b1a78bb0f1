"""The audit of R scripts for the built-in applied exercises."""

import pytest
from support.helpers import get_codes, get_given_answers, index_by_id, needs_r
from support.r_work import FAULTY_CASES, LAB_SHEET, UNRECORDED_CASES, VALID_CASES, create_script

pytestmark = needs_r


@pytest.fixture
def grade_script(check_text):
    """Return the status and the finding codes of the script's one answer."""

    def grade_script(id, code):
        result = check_text(create_script(id, code), "s01.R", timeout=60)
        assert result.findings == ()
        (verdict,) = get_given_answers(result)
        return verdict.status, get_codes(verdict)

    return grade_script


@pytest.mark.slow
@pytest.mark.parametrize("name", VALID_CASES)
def test_a_valid_method_is_correct(grade_script, name):
    id, finding_codes, code = VALID_CASES[name]
    assert grade_script(id, code) == ("correct", finding_codes)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY_CASES)
def test_each_fault_has_its_code(grade_script, name):
    id, finding_codes, code = FAULTY_CASES[name]
    assert grade_script(id, code) == ("wrong", finding_codes)


@pytest.mark.parametrize("name", UNRECORDED_CASES)
def test_an_unrecorded_model_needs_review(grade_script, name):
    assert grade_script(*UNRECORDED_CASES[name]) == ("review", ["method_unknown"])


def test_the_lab_sheet_gets_full_marks_with_its_own_figures(check_text):
    result = check_text(LAB_SHEET, "lab.R", timeout=60)
    verdicts = {id: answer for id, answer in index_by_id(result).items() if f'"{id}"' in LAB_SHEET}
    assert [answer.status for answer in verdicts.values()] == ["correct"] * 8
    # These depend on R's random streams.
    assert verdicts["4.13g.table"].written.split()[-6:] == ["Down", "21", "30", "Up", "22", "31"]
    assert verdicts["4.14f.error"].written.startswith("11.73469")
    assert verdicts["4.14h.k"].written == "8"
