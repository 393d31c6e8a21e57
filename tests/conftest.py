import pytest


@pytest.fixture(params=["agents", "compiled"])
def engine(request):
    return request.param
