"""A combat on a running service, driven as a front end would."""

DUEL = [
    {"id": "astrid", "name": "Astrid", "side": "red", "preset": "knight"},
    {"id": "bjorn", "name": "Björn", "side": "blue", "preset": "knight"},
]
RUN = [{"type": "run"}]


def attack(target, **fields):
    return [{"type": "attack", "target": target, **fields}]


def ok(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json()


def refused(response, status, code=None):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert code in (None, problem["code"]), problem
    return problem


class Combat:
    """`token=None` is the game master's."""

    def __init__(self, api, combatants=DUEL, ruleset="malleus", start=True, opened=None, **encounter):
        self.api = api
        body = {"ruleset": ruleset, "combatants": combatants, **encounter}
        self.opened = opened or ok(api.post("/v1/combats", json=body))
        self.id, self.gm_token = self.opened["id"], self.opened["gm_token"]
        self.url = f"/v1/combats/{self.id}"
        if start and not opened:
            ok(self.post("start"))

    def request(self, method, route, token=None, key=None, **options):
        headers = {"Authorization": f"Bearer {token or self.gm_token}"}
        if key:
            headers["Idempotency-Key"] = key
        return self.api.request(method, f"{self.url}/{route}".rstrip("/"), headers=headers, **options)

    def get(self, route="", token=None, **params):
        return self.request("GET", route, token, params=params)

    def post(self, route, token=None, key=None, **body):
        return self.request("POST", route, token, key, json=body)

    def state(self, token=None, **params):
        return ok(self.get("", token, **params))

    def fighter(self, id, token=None):
        return next(fighter for fighter in self.state(token)["combatants"] if fighter["id"] == id)

    def seat(self, *combatants):
        return ok(self.post("seats", name="Player" if combatants else "Spectator", combatants=combatants))

    def prompt(self, who):
        return next(prompt["id"] for prompt in self.state()["prompts"] if prompt["combatant"] == who)

    def declare(self, who, maneuvers, token=None, key=None, **fields):
        if "prompt" not in fields:
            fields["prompt"] = self.prompt(who)
        return self.post("declarations", token, key, combatant=who, maneuvers=maneuvers, **fields)

    def exchange(self):
        ok(self.declare("astrid", attack("bjorn")))
        return ok(self.declare("bjorn", attack("astrid")))

    def correct(self, who, **change):
        return self.post("corrections", combatant=who, reason="The table agreed", **change)

    def events(self, token=None):
        events, after = [], 0
        while after is not None:
            page = ok(self.get("events", token, after=after, limit=1000))
            events, after = events + page["items"], page["next"]
        return events
