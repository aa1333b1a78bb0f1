"""The audit's faults, review reasons and notes, in that order."""

from ..model.codes import Finding, FindingCode
from ..model.review_policy import ReviewCause, ReviewReason

RESPONSE_LEAKED = Finding(
    FindingCode.RESPONSE_LEAKED,
    "The response, or the column that it was made from, is among this model's predictors.",
)
SCORED_ON_TRAINING_ROWS = Finding(
    FindingCode.SCORED_ON_TRAINING_ROWS,
    "This comes from scoring the rows that the model was fitted to.",
)
TEST_ROWS_IN_FIT = Finding(
    FindingCode.TEST_ROWS_IN_FIT,
    "The model was fitted to some of the rows that it was then tested on.",
)
WRONG_PERIOD = Finding(
    FindingCode.WRONG_PERIOD,
    "The rows that were fitted, or those that were scored, are not the ones asked for.",
)
WRONG_PREDICTORS = Finding(
    FindingCode.WRONG_PREDICTORS, "The model's predictors are not the ones asked for."
)
WRONG_K = Finding(FindingCode.WRONG_K, "The number of neighbours is not the one asked for.")
NO_INTERCEPT = Finding(
    FindingCode.NO_INTERCEPT, "The model has no intercept. In statsmodels, add one yourself."
)
TEST_SCALED_SEPARATELY = Finding(
    FindingCode.TEST_SCALED_SEPARATELY,
    "The test rows were scaled otherwise than the training rows. Use the training rows' scaling.",
)
ACCURACY_AND_ERROR_SWAPPED = Finding(
    FindingCode.ACCURACY_AND_ERROR_SWAPPED,
    "This is your model's accuracy given as its error, or the reverse.",
)

NO_MATCHING_FIT = ReviewReason(
    ReviewCause.NO_MATCHING_FIT,
    "No model of this kind that your code fitted gives this to two significant digits, so a "
    "person will look.",
)
METHOD_UNKNOWN = ReviewReason(
    ReviewCause.METHOD_UNKNOWN,
    "How this was got could not be traced to the data, so a person will look.",
)
BIASED_TEST_ROWS = ReviewReason(
    ReviewCause.BIASED_TEST_ROWS,
    "Some rows are in neither set, and the test rows are unlike the rest, so a person will look.",
)
OTHER_PENALTY = ReviewReason(
    ReviewCause.OTHER_PENALTY,
    "Your method is sound, but scikit-learn's penalty, with your settings or scaling, gives "
    "another result than the book's. A person will look.",
)
OTHER_CLASS_ORDER = ReviewReason(
    ReviewCause.OTHER_CLASS_ORDER,
    "This is right if your code puts the classes in the other order, so a person will look.",
)

DEFAULT_PENALTY = Finding(
    FindingCode.DEFAULT_PENALTY,
    "Unless told not to, scikit-learn shrinks the coefficients and stops short of the best fit. "
    "That is accepted, but it is not the book's model.",
)
UNSCALED_KNN = Finding(
    FindingCode.UNSCALED_KNN,
    "The features are on very different scales, so the widest decides who is near. That is "
    "accepted, but try standardising them.",
)
UNSEEDED_SPLIT = Finding(
    FindingCode.UNSEEDED_SPLIT,
    "Your split has no seed, so it cannot be repeated. The result is plausible for your method "
    "and is accepted, but set a seed.",
)
