"""The gallery's Galton board makes its bell, which its own `expect` block sees only by weight."""
import math
from collections import Counter


def test_the_bins_fill_by_the_binomial_law(carom):
    _, bodies = carom.simulate(carom.gallery / "rigid/galton-board.json")
    balls = [body["position"] for name, body in bodies.items() if name.startswith("ball")]
    assert len(balls) == 120
    assert max(y for _, y in balls) < 21

    # The three outer bins on each side count as one, to have enough balls for Pearson's test.
    counts = Counter(min(max(round(x / 3.1), -2), 2) for x, _ in balls)
    expected = Counter()
    for rights in range(9):
        expected[min(max(rights - 4, -2), 2)] += 120 * math.comb(8, rights) / 2 ** 8
    chi_squared = sum((counts[place] - mean) ** 2 / mean for place, mean in expected.items())
    assert chi_squared < 13.3  # exceeded by chance once in a hundred, with four degrees of freedom
