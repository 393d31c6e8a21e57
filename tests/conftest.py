import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side


@pytest.fixture(params=["agents", "compiled"])
def engine(request):
    return request.param
