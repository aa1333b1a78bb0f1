"""Create the entries of one exercise from the content that was aligned to its parts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...kinds import Reason
from ...model.errors import BlankAnswerError, NeedsReviewError
from ...model.review_policy import ReviewCause, ReviewReason
from ...spec import Exercise, Field
from ...text.candidates import Rule
from ..files import FileContents
from ..sheet import AnswerSource, Entry
from .code_evidence import apply_code_evidence
from .observations import Observation, has_topic
from .questions import FIRST_PERSON, is_question
from .sections import Section, Visit
from .selection import can_select_answer, select_entry
from .spans import MAX_QUOTED, SpanKind, TextSpan
from .topics import Part, TopicIndex, find_number_topics

MIN_PASTED_WORDS, MIN_SENTENCE_WORDS = 15, 20  # of instructions, and of one instruction
ASTRAY = ReviewReason(ReviewCause.UNCLEAR_CANDIDATE, "This may belong to another part.")
BY_HAND = NeedsReviewError(
    "In a write-up, a person will mark this kind of answer.", ReviewCause.NOT_FOUND
)
NOT_FOUND = NeedsReviewError("No answer could be picked out here.", ReviewCause.NOT_FOUND)
ASKED = NeedsReviewError("This may be the question, or an answer.", ReviewCause.UNCLEAR_CANDIDATE)
ELSEWHERE = NeedsReviewError(
    "This part was not found. A person will look in the others.", ReviewCause.NOT_FOUND
)


class ExerciseParts:
    """The visits to one exercise in all of a student's files, by part."""

    def __init__(self, exercise: Exercise, sections: Sequence[Section], index: TopicIndex) -> None:
        self.exercise, self.index, self.parts = exercise, index, index.list_parts(exercise.key)
        visits = [visit for section in sections for visit in section.visits]
        self.labeled = {visit.path.part for visit in visits if visit.path.label}
        answered = {visit.path.part for visit in visits if visit.path.label and visit.content}
        first = next((p for p in self.parts if p.key == f"{exercise.key}a"), self.parts[0])
        self.visits: dict[Part, list[Visit]] = defaultdict(list)
        self.content: dict[Part, list[Observation]] = defaultdict(list)
        for visit in visits:
            # Work before any letter is for part (a), if that has no label.
            part = visit.path.part if visit.path.part.index or first in self.labeled else first
            if visit.path.label or part not in answered:
                self.visits[part].append(visit)
                self.content[part] += visit.content

    def create_entry(
        self, field: Field[Any], files: Sequence[FileContents], is_asked: bool
    ) -> Entry:
        """`is_asked` is False if the author's edition lacks `field`."""
        part = self.index.get_part(self.exercise.key, field)
        observations = (each for visit in self.visits[part] for each in visit.observations)
        asked = [o for o in observations if o.span.kind is SpanKind.QUESTION and not o.label]
        spans = [each.span for each in self.content[part]]
        if not spans and len(asked) == 1 and not is_question(asked[0].span.text):
            spans = [asked[0].span._replace(kind=SpanKind.PROSE)]  # "Use the logistic model."
        cue = self.index.get_field_cue(field)
        stated = select_entry(field, self.exercise, cue, spans) if spans else None
        if entry := apply_code_evidence(field, spans, files, stated):
            return entry._replace(reason=self.find_review_reason(part, field, entry))
        if field.points and self.content[part]:
            return create_unanswered_entry(field, spans)
        if field.points and asked and self.may_be_answer(asked, part, field):
            return create_unanswered_entry(field, [o.span for o in asked])._replace(content=ASKED)
        is_hidden = field.points and self.may_hide_answer(part, is_asked)
        return Entry(field.id, ELSEWHERE if is_hidden else BlankAnswerError())

    def may_be_answer(self, asked: Sequence[Observation], part: Part, field: Field[Any]) -> bool:
        """Return whether the text that was taken for the question of `part` may be more."""
        prompt = " ".join([self.exercise.setting, *(f.prompt for f in self.exercise.fields)])
        text = " ".join(each.span.text for each in asked)
        questions = " ".join(each.span.text for each in asked if is_question(each.span.text))
        is_on_topic = has_topic(part, asked) or any(part.exercise in o.topics for o in asked)
        if FIRST_PERSON.search(text) or find_number_topics(questions) - find_number_topics(prompt):
            return True
        is_long = len(text.split()) >= (MIN_PASTED_WORDS if asked[1:] else MIN_SENTENCE_WORDS)
        is_introduction = part.index and part not in self.labeled
        is_recognized = is_on_topic and (questions or is_long or is_introduction or field.method)
        return not (is_recognized or text in prompt or (questions and is_long))

    def find_review_reason(
        self, part: Part, field: Field[Any], entry: Entry
    ) -> ReviewReason | None:
        """Return a reason if the content of `part` may answer another question."""
        content, visits = self.content[part], [v for v in self.visits[part] if v.content]
        work = [each for each in content if each.span.kind is not SpanKind.PROSE]
        # A word in prose is no evidence of which model the code fitted.
        is_named = has_topic(part, work + [each for each in content if "(" in each.span.text])
        if part in self.labeled:
            titles = [each for visit in visits for each in visit.observations[:2] if each.models]
            is_other_model = part.is_model and titles and not has_topic(part, titles)
            is_astray = is_other_model or any(map(self.follows_empty_part, visits))
        else:
            is_astray = bool(field.method and work)
        if (is_astray and not is_named) or self.mentions_next_part(part):
            return ASTRAY
        if part in self.labeled or not part.index:
            is_certain = len({visit.content[0].span.file for visit in visits}) == len(visits)
        else:  # the sentence that states the answer may identify its part
            quoted = [o for o in content if entry.source and o.span.text in entry.source.quote]
            is_certain = not (field.method or self.labeled) and has_topic(part, quoted)
        return None if is_certain else Rule.LIKELY.reason

    def follows_empty_part(self, visit: Visit) -> bool:
        """Work under several letters in a row may be for any of them."""
        before = visit.path.previous
        return bool(
            before and before.label and before.part in self.parts and not self.content[before.part]
        )

    def mentions_next_part(self, part: Part) -> bool:
        """Return whether prose continues into an empty part, as in "0.27, and for b 0.19"."""
        following = self.parts[part.index + 1 : part.index + 2]
        letters = [p.key[-1] for p in following if not (self.content[p] or p in self.labeled)]
        texts = (o.span.text for o in self.content[part] if o.span.kind is SpanKind.PROSE)
        return any(re.search(rf"(\d|\(|(for|part) ){x}\b", t) for t in texts for x in letters)

    def may_hide_answer(self, part: Part, is_asked: bool) -> bool:
        """Return whether another part may hold the answer to `part`, which is empty."""
        worked = [each for each in self.parts if self.content[each]]
        content = [each for other in worked for each in self.content[other]]
        if not worked:
            return False
        last = worked[-1]
        names_models = any(each.models and each.span.is_working_code for each in content)
        needs_name = part.is_model and (
            names_models or (last in self.labeled and not last.is_model)
        )
        if (needs_name or not is_asked) and not has_topic(part, content):
            return False
        if not self.labeled.issuperset(each for each in worked if each.index or each is last):
            return True
        first, *others = self.content[last]
        runs_on = (
            others or len(find_number_topics(first.span.text)) > 1 or self.mentions_next_part(last)
        )
        return last.index > part.index or (part not in self.labeled and bool(runs_on))


def create_unanswered_entry(field: Field[Any], spans: Sequence[TextSpan]) -> Entry:
    """The author's words are kept for a person to read."""
    prose = [span for span in spans if span.kind is SpanKind.PROSE]
    quote = "\n".join(span.text for span in (prose or spans)[:MAX_QUOTED])[:MAX_QUOTED]
    problem = NOT_FOUND if can_select_answer(field) else BY_HAND
    given = " ".join(quote.split()) if isinstance(field, Reason) and prose else problem
    source = AnswerSource((prose or spans)[0].location, quote, is_read=False)
    return Entry(field.id, given, source=source)
