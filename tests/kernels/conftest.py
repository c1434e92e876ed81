import pytest

from fastsketch.kernels import dispatch


@pytest.fixture(scope="session", params=dispatch.levels("geometry"))
def geometry(request):
    """The public kernels, at each instruction set that runs here."""
    return dispatch.load("geometry", request.param)
