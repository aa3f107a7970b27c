"""A campaign on a running service, driven as a front end would."""

from tests.support.combat import Combat, ok

PARTY = [
    {"id": "astrid", "name": "Astrid", "preset": "knight"},
    {"id": "bjorn", "name": "Björn", "preset": "knight"},
]
BANDIT = {"id": "bandit", "name": "Bandit", "preset": "knight", "kind": "creature"}


class Campaign(Combat):
    """The party and a bandit. `token=None` is the game master's, here and in its fights."""

    def __init__(self, api, characters=(*PARTY, BANDIT), ruleset="malleus", created=None, **fields):
        self.api = api
        body = {"name": "The North", "ruleset": ruleset, **fields}
        self.opened = created or ok(api.post("/v1/campaigns", json=body))
        self.id, self.gm_token = self.opened["id"], self.opened["gm_token"]
        self.url = f"/v1/campaigns/{self.id}"
        for character in () if created else characters:
            ok(self.post("characters", **character))

    def patch(self, route, token=None, key=None, **body):
        return self.request("PATCH", route, token, key, json=body)

    def characters(self, token=None):
        return {it["id"]: it for it in ok(self.get("characters", token))["items"]}

    def lost(self, id):
        """The HP that a character has lost, as the campaign has it."""
        character = self.characters()[id]
        return character["max_hp"] - character["hp"]

    def seat(self, *characters):
        return ok(self.post("seats", name="Player" if characters else "Spectator", characters=characters))

    def fight(self, *sources, start=True, **encounter):
        """A fight of these characters and creatures, each an id or a whole combatant."""
        sources = sources or ("astrid", "bjorn", "bandit")
        combatants = [{"from": it} if isinstance(it, str) else it for it in sources]
        fight = self.fight_of(ok(self.post("combats", combatants=combatants, **encounter)))
        if start:
            ok(fight.post("start"))
        return fight

    def fight_of(self, opened):
        fight = Combat(self.api, opened=opened)
        fight.gm_token = self.gm_token
        return fight

    def fight_ids(self, token=None):
        return [it["id"] for it in ok(self.get("combats", token))["items"]]
