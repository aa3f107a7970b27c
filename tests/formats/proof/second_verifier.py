"""A verifier of chain and dice that follows docs/log-format.md, and shares no code with Clashlog."""

import hmac
import json
from hashlib import sha256
from itertools import count

import rfc8785


def hashed(text):
    return sha256(text.encode()).hexdigest()


def faces(seed, mix, key, dice):
    blocks = (hmac.digest(bytes.fromhex(seed), f"{mix}/{key}/{b}".encode(), "sha256") for b in count())
    words = (int.from_bytes(block[at : at + 4], "big") for block in blocks for at in range(0, 32, 4))
    return [next(w for w in words if w < 2**32 - 2**32 % sides) % sides + 1 for sides in dice]


def chained_events(data):
    header, *lines = map(json.loads, data.splitlines())
    head = "0" * 64
    for seq, line in enumerate(lines, start=1):
        head = hashed(head + (line.get("digest") or sha256(rfc8785.dumps(line["event"])).hexdigest()))
        assert (line["seq"], line["hash"]) == (seq, head)
    assert (header["events"], header["head"]) == (len(lines), head)
    return [line["event"] for line in lines if "event" in line]


def rolls_derived(data):
    """How many rolls follow from a revealed seed. Fails if the chain or any roll is wrong."""
    events = chained_events(data)
    seeds = {sha256(bytes.fromhex(e["seed"])).hexdigest(): e["seed"] for e in events if "seed" in e}
    epoch, bindings, kept, derived = None, [], {}, 0
    for event in events:
        seq, now = event["seq"], (event["round"], event["phase"])
        reaching = [bound for through, bound in bindings if now <= through]
        match event["type"]:
            case "seed_committed":
                epoch, bindings, kept = (seq, event["commitment"], ""), [], {}
            case "entropy_added":
                epoch = (seq, epoch[1], hashed(f"{epoch[2]}/entropy/{event['entropy']}"))
            case "locked" if not reaching:
                bindings = [*bindings, (now, epoch)]
            case "undone":
                kept[seq] = bindings
                if event["dice"] == "fresh":
                    bindings = [(through, bound) for through, bound in bindings if through < now]
                    bindings += [((now[0], now[1] - 1), bound) for bound in reaching[:1]]
                    epoch = (seq, epoch[1], hashed(f"{epoch[2]}/undo/{seq}"))
            case "redone":
                bindings = kept.get(event["undo"], [])
            case "rolled" if event["source"] == "server":
                began, commitment, mix = [*reaching, epoch][0]
                assert event["epoch"] == began
                if commitment in seeds:
                    assert event["faces"] == faces(seeds[commitment], mix, event["key"], event["dice"])
                    derived += 1
    return derived
