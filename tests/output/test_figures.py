"""Numbers as a reader sees them."""

import pytest
from scipy.stats import binomtest

from probes_py.output.figures import share


@pytest.mark.parametrize(
    ("hits", "trials", "shown"),
    [
        (12, 40, "30% [18, 45] 12/40"),
        (0, 922, "0.0% [0.0, 0.4] 0/922"),
        (922, 922, "100.0% [99.6, 100.0] 922/922"),
        (1, 100_000, "0.00% [0.00, 0.01] 1/100000"),
    ],
)
def test_a_narrow_interval_does_not_round_to_certainty(hits, trials, shown):
    bounds = binomtest(hits, trials).proportion_ci(method="wilson")
    assert share(hits, trials, *bounds) == shown


def test_a_share_without_bounds_says_so():
    assert share(1, 4, None, None) == "25% [no interval] 1/4"
