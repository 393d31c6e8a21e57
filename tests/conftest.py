import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side


@pytest.fixture(params=["agents", "compiled"])
def engine(request):
    return request.param


def pytest_make_parametrize_id(val, argname):
    # A workbook's bytes hold the time, and parallel workers have to agree on the tests' names.
    return argname if isinstance(val, bytes) else None
