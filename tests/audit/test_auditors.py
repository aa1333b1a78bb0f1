"""The audit of Python scripts for the built-in applied exercises."""

import pytest
from support.applied_work import FAULTY_CASES, REVIEW_CASES, VALID_CASES, create_script
from support.helpers import get_codes, get_given_answers, index_by_id


@pytest.fixture
def grade_script(check_text):
    """Return the status and the finding codes of the script's one answer."""

    def grade_script(id, code):
        result = check_text(create_script(id, code), "s01.py", timeout=60)
        assert result.findings == ()
        (verdict,) = get_given_answers(result)
        return verdict.status, get_codes(verdict)

    return grade_script


@pytest.mark.slow
@pytest.mark.parametrize("name", VALID_CASES)
def test_a_valid_method_is_correct(grade_script, name):
    id, finding_codes, code = VALID_CASES[name]
    assert grade_script(id, code) == ("correct", finding_codes)


@pytest.mark.parametrize("name", FAULTY_CASES)
def test_each_fault_has_its_code(grade_script, name):
    id, finding_code, code = FAULTY_CASES[name]
    assert grade_script(id, code) == ("wrong", [finding_code])


@pytest.mark.parametrize("name", REVIEW_CASES)
def test_an_inconclusive_audit_needs_review(grade_script, name):
    id, finding_code, code = REVIEW_CASES[name]
    assert grade_script(id, code) == ("review", [finding_code])


def test_a_fault_in_one_fit_is_charged_once(check_text):
    source = (
        create_script("4.13d.table", FAULTY_CASES["all_years"][2])
        + "answers['4.13d.accuracy'] = 0.625"
    )
    answers = index_by_id(check_text(source, "s01.py", timeout=60))
    assert (answers["4.13d.table"].points, answers["4.13d.accuracy"].points) == (0, 1)


def test_a_declaration_is_not_used_for_code_that_cannot_be_traced(check_text):
    declared = "answers |= {'4.16.split': 'odd rows', '4.16.model': 'nox'}"
    source = create_script(*REVIEW_CASES["crim_in_components"][::2]) + declared
    verdict = index_by_id(check_text(source, "s01.py", timeout=60))["4.16.lda.error"]
    assert (verdict.status, get_codes(verdict)) == ("review", ["method_unknown"])
