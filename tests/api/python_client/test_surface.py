"""The Python client's public names, which may never be taken away, and its types."""

import clashlog_client as cc
import pytest
from clashlog_client import types

from service.http.openapi.document import document

NAMES = """
    Client AsyncClient Combat AsyncCombat Campaign AsyncCampaign Update CampaignUpdate
    ClashlogError Malformed Unauthorized Forbidden Missing WrongMoment Illegal Unavailable
"""
OF_A_LOG = "request items read follow free_roll note add_seat"
METHODS = {
    cc.Client: "request items open create_campaign simulate simulation combat campaign close",
    cc.AsyncClient: "request items open create_campaign simulate simulation combat campaign aclose",
    **dict.fromkeys([cc.Combat, cc.AsyncCombat], f"{OF_A_LOG} join start declare roll undo redo close"),
    **dict.fromkeys([cc.Campaign, cc.AsyncCampaign], f"{OF_A_LOG} add_character open"),
}
SCHEMAS = {
    "State": "CombatView",
    "CampaignState": "CampaignView",
    "Fighter": "MalleusFighterView",
    "Added": "Joined",
    "Rolled": "RolledFreely",
    **{name: name for name in ("Answer", "Created", "Seated", "DeclarePrompt", "RollPrompt", "ClaimPrompt")},
}


def test_the_public_names():
    assert set(cc.__all__) == set(NAMES.split())
    for kind, names in METHODS.items():
        assert {name for name in dir(kind) if not name.startswith("_")} == set(names.split())


@pytest.fixture(scope="module")
def schemas():
    return document()["components"]["schemas"]


@pytest.mark.parametrize(("name", "title"), SCHEMAS.items())
def test_a_type_promises_only_what_the_service_sends(schemas, name, title):
    shape, schema = getattr(types, name), schemas[title]
    assert shape.__required_keys__ <= set(schema["required"])
    assert shape.__optional_keys__ <= set(schema["properties"])
