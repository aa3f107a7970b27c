"""`open` and `read` keys, and clients that hold them."""

from tests.support.combat import Combat, ok


def issue_key(api, scope, **details):
    return ok(api.post("/v1/keys", json={"name": f"For {scope}ing", "scope": scope, **details}))


class Tenant:
    """A new `open` key. It sends its requests through the operator's client, with its own token."""

    def __init__(self, api, **quotas):
        self.api = api
        key = issue_key(api, "open", quotas=quotas)
        self.id, self.token = key["id"], key["token"]

    def request(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return self.api.request(method, path, headers=headers, **options)

    def get(self, path, **params):
        return self.request("GET", path, params=params)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def open(self, **encounter):
        return Combat(self, **encounter)

    def listed(self, **query):
        return [combat["id"] for combat in ok(self.get("/v1/combats", **query))["items"]]

    def upload(self, log, **params):
        return self.post("/v1/imports", content=log, params=params)
