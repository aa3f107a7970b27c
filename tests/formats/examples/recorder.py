"""Calls operations by their ids, and keeps the first exchange of each as its example."""

from service.http.openapi.document import document

OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, operations in document()["paths"].items()
    for method, operation in operations.items()
}
MAX_TEXT = 600


class Recorder:
    """`recorder.add_seat(id, name="Anna")` sends path parameters in order, and keywords as the JSON body.

    A GET's keywords are its query. `file=` is the whole body, and `by=` a token other than the operator's.
    """

    def __init__(self, client):
        self.client = client
        self.exchanges = {}

    def __getattr__(self, operation_id):
        return lambda *path, **fields: self.call(operation_id, path, fields)

    def call(self, operation_id, path_values, fields):
        method, path, operation = OPERATIONS[operation_id]
        names = [it["name"] for it in operation["parameters"] if it["in"] == "path"]
        in_path = dict(zip(names, map(str, path_values), strict=True))
        file = fields.pop("file", None)
        headers = {"Authorization": f"Bearer {fields.pop('by')}"} if "by" in fields else {}
        query, body = (fields, None) if method == "get" else ({}, fields)
        sent = {"params": query, "headers": headers} | ({"content": file} if file else {"json": body})
        with self.client.stream(method, path.format(**in_path), **sent) as response:
            assert response.is_success, f"{operation_id}: {response.read().decode()}"
            answer = read(response)

        exchange = {"parameters": in_path | query, "status": response.status_code, "answer": answer}
        if "requestBody" in operation:
            exchange["request"] = file or body
        self.exchanges.setdefault(operation_id, exchange)
        return answer

    def examples(self):
        """The exchanges, with their answers and files shortened."""
        return {
            id: it | {part: shortened(it[part]) for part in long_parts(it)}
            for id, it in sorted(self.exchanges.items())
        }


def read(response):
    media_type = response.headers["Content-Type"].partition(";")[0]
    if media_type == "text/event-stream":  # it never ends, so take it up to its first event
        text = ""
        for line in response.iter_lines():
            text += f"{line}\n"
            if not line and "data:" in text:
                return text
    response.read()
    return response.json() if media_type == "application/json" else response.text


def long_parts(exchange):
    return ("answer", "request") if isinstance(exchange.get("request"), str) else ("answer",)


def shortened(value, name=""):
    """A value with one object in each list, no long text and no token. Of events, the last is kept."""
    match value:
        case dict():
            return {key: shortened(part, key) for key, part in value.items()}
        case [dict(), *_]:
            return [shortened(value[-1 if name == "events" else 0])]
        case str() if name.endswith(("token", "ticket")):
            return name.upper()
        case str() if len(value) > MAX_TEXT:
            return f"{value[:MAX_TEXT]}…"
    return value
