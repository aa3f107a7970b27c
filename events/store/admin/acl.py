"""The minimal Redis ACL that Clashlog needs, and a check of a user against it."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from redis.exceptions import NoPermissionError

Execute = Callable[..., Awaitable[Any]]

_KEY = "clashlog:{0}:events"
_CHANNEL = "clashlog:{0}:wake"

# Every command that the store sends or its scripts call, with arguments that Redis can find the keys in.
_COMMANDS = {
    "eval": "script 0",
    "evalsha": "sha 0",
    "exists": _KEY,
    "expire": f"{_KEY} 1",
    "get": _KEY,
    "hdel": f"{_KEY} field",
    "hget": f"{_KEY} field",
    "hgetall": _KEY,
    "hmget": f"{_KEY} field",
    "hscan": f"{_KEY} 0",
    "hset": f"{_KEY} field value",
    "hsetnx": f"{_KEY} field value",
    "persist": _KEY,
    "ping": "",
    "renamenx": f"{_KEY} {_KEY}",
    "scan": "0",
    "set": f"{_KEY} value",
    "spublish": f"{_CHANNEL} 0",
    "ssubscribe": _CHANNEL,
    "sunsubscribe": _CHANNEL,
    "unlink": _KEY,
    "xadd": f"{_KEY} * field value",
    "xlen": _KEY,
    "xrange": f"{_KEY} - +",
    "xrevrange": f"{_KEY} + -",
    "zadd": f"{_KEY} 0 member",
    "zcard": _KEY,
    "zrem": f"{_KEY} member",
    "zrevrangebyscore": f"{_KEY} 1 0",
    "zscan": f"{_KEY} 0",
}
_FOR_REPLICAS = {"wait": "0 0"}
_FOR_CLUSTER = {"asking": "", "cluster|slots": "", "command": ""}

# It runs none of the commands. Unlike `ACL DRYRUN`, it needs no administrator's rights.
_DENIED = """#!lua flags=no-writes,allow-stale
local denied = {}
for rule, command in pairs(cjson.decode(ARGV[1])) do
  if not redis.acl_check_cmd(unpack(command)) then table.insert(denied, rule) end
end
return denied
"""


def least_rules(*, cluster: bool = False, replicas: bool = False) -> list[str]:
    """The minimal ACL rules, as arguments for `ACL SETUSER`."""
    return ["~clashlog:*", "&clashlog:*", *_probes(cluster, replicas)]


async def missing_rules(execute: Execute, *, cluster: bool, replicas: bool) -> list[str]:
    """Those of the least rules that the connection's user lacks."""
    probes = _probes(cluster, replicas)
    try:
        denied = {rule.decode() for rule in await execute("EVAL", _DENIED, 0, msgspec.json.encode(probes))}
    except NoPermissionError:
        return ["+eval"]
    # Redis does not say whether it denies the command or its argument, so patterns are named too.
    if {rule for rule, probe in probes.items() if _KEY in probe} <= denied:
        denied = {rule for rule in denied if _KEY not in probes[rule]} | {"~clashlog:*"}
    if denied & {"+spublish", "+ssubscribe"}:
        denied.add("&clashlog:*")
    return sorted(denied)


def _probes(cluster: bool, replicas: bool) -> dict[str, list[str]]:
    commands = _COMMANDS | (_FOR_REPLICAS if replicas else {}) | (_FOR_CLUSTER if cluster else {})
    return {f"+{name}": [*name.split("|"), *arguments.split()] for name, arguments in commands.items()}
