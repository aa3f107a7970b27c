"""Lists what programs can depend on, one name a line. It runs under any release, to pin that release:

python tests/formats/surface.py http://127.0.0.1:8000 > tests/formats/released/COMMIT.surface.txt
"""

import json
import sys
from urllib.request import ProxyHandler, build_opener

import click

from service.cli import main


def api_surface(document):
    for name, schema in document["components"]["schemas"].items():
        yield f"schema {name} titled {schema.get('title')}"
        yield from (f"schema {name} {part}" for part in parts_of(schema))
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            id = operation["operationId"]
            yield f"operation {id} is {method.upper()} {path} under {' '.join(operation['tags'])}"
            yield from (f"operation {id} takes {it['in']} {it['name']}" for it in operation["parameters"])
            yield from (f"operation {id} takes {part}" for part in parts_of(operation.get("requestBody")))
            for status, answer in operation["responses"].items():
                if status < "300":
                    yield from (f"operation {id} answers {status} {part}" for part in parts_of(answer))


def parts_of(schema, path=""):
    """Each field of a schema, with the values that it may have and the schemas that it refers to."""
    if isinstance(schema, list):
        for member in schema:
            yield from parts_of(member, path)
    elif isinstance(schema, dict):
        for key, value in schema.items():
            if key == "properties":
                for field, kind in value.items():
                    yield f"{path}.{field}"
                    yield from parts_of(kind, f"{path}.{field}")
            elif key == "$ref":
                yield f"{path} -> {value.rpartition('/')[2]}".lstrip()
            elif key == "enum":
                yield from (f"{path} = {choice}" for choice in value)
            elif key != "default":
                yield from parts_of(value, path)


def command_surface():
    context = click.Context(main)
    for name in main.list_commands(context):
        yield f"command {name}"
        for parameter in main.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                yield from (f"command {name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
                choices = getattr(parameter.type, "choices", ())
                yield from (f"command {name} {parameter.opts[-1]} = {choice}" for choice in choices)
                if parameter.envvar:
                    yield f"command {name} reads {parameter.envvar}"


if __name__ == "__main__":
    with build_opener(ProxyHandler({})).open(f"{sys.argv[1]}/openapi.json") as answer:
        print(*sorted({*api_surface(json.load(answer)), *command_surface()}), sep="\n")
