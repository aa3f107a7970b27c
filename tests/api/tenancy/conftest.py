import pytest

from tests.support.tenants import Tenant


@pytest.fixture
def anna(api):
    return Tenant(api)


@pytest.fixture
def bo(api):
    return Tenant(api)
