from grader.properties.invariants import GENERAL_INVARIANTS
from grader.spec import Exercise, Mistake

from ..reference import flawed
from ..reference.knn import KNN
from .building import create_classifier_exercise
from .knn_invariants import RIGID_INVARIANCE, KNNSuite, check_ties, check_training_error

CONSTRUCTOR_STUB = """
    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors
"""


def exercise() -> Exercise:
    return create_classifier_exercise(
        "build.knn",
        "Write K-nearest neighbours",
        "Write KNN for any number of classes, with K given as n_neighbors. Use Euclidean distance "
        "on the features as they are. A class's probability is its share of the votes. Break ties "
        "as you like.",
        "Keep the training rows. For each new row, sort them by distance and count the classes "
        "among the first K.",
        KNNSuite([KNN], [*GENERAL_INVARIANTS, RIGID_INVARIANCE, check_training_error, check_ties]),
        [
            Mistake(
                "not_euclidean", flawed.ManhattanDistance, "distance adds up absolute differences."
            ),
            Mistake(
                "farthest_chosen",
                flawed.FarthestNeighbors,
                "the farthest rows vote, not the nearest.",
            ),
            Mistake(
                "features_scaled", flawed.StandardizedFeatures, "the features are standardised."
            ),
            Mistake("nearest_skipped", flawed.NearestSkipped, "the nearest row is passed over."),
            Mistake("one_too_many", flawed.OneNeighborTooMany, "K + 1 rows vote."),
            Mistake("one_too_few", flawed.OneNeighborTooFew, "only K - 1 rows vote."),
        ],
        constructor_stub=CONSTRUCTOR_STUB,
    )
