"""Just enough play to have something to lose."""

from tests.support.games import GAMES

DUEL = {
    "ruleset": GAMES[0],
    "name": "Björn’s last stand 🗡",
    "combatants": [
        {"id": "astrid", "name": "Astrid", "side": "red", "preset": "knight"},
        {"id": "bjorn", "name": "Björn", "side": "blue", "preset": "bandit"},
    ],
}


def post(api, path, body=None, *, key=None):
    answer = api.post(path, json=body, headers={"Idempotency-Key": key} if key else {})
    assert answer.is_success, answer.text
    return answer.json()


class Duel:
    """A started combat, with a seat for Astrid."""

    def __init__(self, api):
        opened = post(api, "/v1/combats", DUEL)
        self.id, self.gm_token = opened["id"], opened["gm_token"]
        self.path = f"/v1/combats/{self.id}"
        self.seat_token = post(api, f"{self.path}/seats", {"name": "Ann", "combatants": ["astrid"]})["token"]
        post(api, f"{self.path}/start")

    def play_phase(self, api):
        prompts = [prompt["id"] for prompt in api.get(self.path).json()["prompts"]]
        return post(api, f"{self.path}/advance", {"prompts": prompts})

    def close(self, api):
        return post(api, f"{self.path}/close")

    def export(self, api):
        return api.get(f"{self.path}/export").raise_for_status().content


def next_event_id(lines):
    """From the lines of a live feed."""
    return next(int(line.removeprefix("id:")) for line in lines if line.startswith("id:"))


def the_one_line(result):
    """What a command said as it failed."""
    assert result.returncode == 1, result
    [line] = result.stderr.splitlines()
    return line
