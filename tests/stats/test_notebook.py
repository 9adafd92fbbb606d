import ast
import doctest
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import NormalIndPower

import stats_py

PACKAGE = Path(stats_py.__file__).parent


def test_the_documented_examples_run():
    outcome = doctest.testfile(str(PACKAGE.parent / "docs" / "python-api.md"), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed


def test_the_package_imports_nothing_of_dbt_or_liftwell():
    imported = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                imported.add(node.module.partition(".")[0])
    assert "numpy" in imported
    assert not {name for name in imported if name.startswith(("dbt", "liftwell"))}


def test_samples_take_the_test_that_fits_them():
    control, treatment = np.random.default_rng(0).poisson(2, (2, 300))
    welch = stats.ttest_ind(treatment, control, equal_var=False)
    assert stats_py.compare_samples(control, treatment).p_value == pytest.approx(welch.pvalue)
    halved = stats_py.compare_samples(control, treatment, denominators=np.full((2, 300), 2))
    assert (halved.control, halved.p_value) == pytest.approx((control.mean() / 2, welch.pvalue))
    assert stats_py.compare_samples(control, treatment, sequential=True).verdict == "running"
    rates = stats_py.compare_samples([1] * 48 + [0] * 32, [True] * 56 + [False] * 14)
    assert rates.classic_difference_low == pytest.approx(0.052830, abs=5e-7)


def test_tiny_and_constant_samples_give_reasons():
    assert stats_py.compare_samples([1.5], [2, 3]).reason == "too_few_units"
    assert stats_py.compare_robustly([5], [0, 0])["trimmed"].reason == "too_few_units"
    assert stats_py.compare_robustly([0.1] * 200, [0.3] * 200)["winsorized"].reason == "zero_variance"


def test_sample_ratio_and_size_agree_with_other_libraries():
    check = stats_py.check_sample_ratio([44_700, 45_489])
    assert (check.passed, check.classic_p_value) == (
        True,
        pytest.approx(stats.chisquare([44_700, 45_489]).pvalue),
    )
    expected = NormalIndPower().solve_power(effect_size=0.05, alpha=0.05, power=0.9)
    assert stats_py.sample_size(10, 0.05, variance=100, power=0.9) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    ("name", "arguments", "options", "message"),
    [
        ("compare_samples", ([1, None], [1, 2]), {}, "control must be"),
        ("compare_samples", ([1, 2], []), {}, "treatment must be"),
        ("compare_samples", ([1, 2], [1, 2]), {"covariates": ([1], [1, 2])}, "covariates must be a pair"),
        ("compare_samples", ([1, 2], [1, 2]), {"alpha": 5}, "alpha must lie"),
        ("compare_proportions", ([5, 20], [10, 10]), {}, "no more successes"),
        ("compare_proportions", ([0.1, 0.2], [10, 10]), {}, "whole numbers"),
        ("check_sample_ratio", ([5, 5], [1]), {}, "one number per arm"),
        ("sample_size", (30, 0.1), {}, "without a variance"),
        ("sample_size", (0.3, 0), {}, "must not be 0"),
    ],
)
def test_bad_input_is_named(name, arguments, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(stats_py, name)(*arguments, **options)
