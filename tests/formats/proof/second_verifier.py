"""A verifier of chain and dice that follows docs/log-format.md, and shares no code with Clashlog."""

import hmac
import json
from collections import defaultdict
from hashlib import sha256
from itertools import count

import rfc8785

from tests.unit.dice.specification import evaluate


def hashed(text):
    return sha256(text.encode()).hexdigest()


def faces(seed, mix, key, dice):
    blocks = (hmac.digest(bytes.fromhex(seed), f"{mix}/{key}/{b}".encode(), "sha256") for b in count())
    words = (int.from_bytes(block[at : at + 4], "big") for block in blocks for at in range(0, 32, 4))
    return [next(w for w in words if w < 2**32 - 2**32 % sides) % sides + 1 for sides in dice]


def digest(event):
    return sha256(rfc8785.dumps(event)).hexdigest()


def chained_events(data):
    header, *lines = map(json.loads, data.splitlines())
    head = "0" * 64
    for seq, line in enumerate(lines, start=1):
        head = hashed(head + (line.get("digest") or digest(line["event"])))
        assert (line["seq"], line["hash"]) == (seq, head)
    assert (header["events"], header["head"]) == (len(lines), head)
    events = [line["event"] for line in lines if "event" in line]
    for reveal in (event for event in events if event["type"] == "roll_revealed"):
        line = lines[reveal["roll"] - 1]
        assert digest(reveal["event"]) == (line.get("digest") or digest(line["event"]))
    return events


def check_total(roll):
    left = list(zip(roll["dice"], roll["faces"], strict=True))

    def throw(sides):
        die, face = left.pop(0)
        assert die == sides
        return face

    total = evaluate(roll["expression"], throw)
    if roll["type"] == "free_rolled" and not ("needs" in roll and roll.get("succeeds") == "at_most"):
        total += sum(modifier["value"] for modifier in roll.get("modifiers", ()))
    assert (total, left) == (roll["total"], [])


class Series:
    """One series of free keys: its last place as of each seq, and its bindings."""

    def __init__(self):
        self.places, self.bindings, self.kept = {0: (0, 0, 0)}, [], {}

    def place_at(self, seq):
        return self.places[max(it for it in self.places if it <= seq)]

    def roll(self, seq, place, epoch):
        """The epoch of the roll at this place, which must be the next."""
        last = self.place_at(seq)
        assert place[2] == (last[2] + 1 if last[:2] == place[:2] else 1)
        self.places[seq] = max(last, place)
        if all(through < place for through, _ in self.bindings):
            self.bindings = [*self.bindings, (place, epoch)]
        return next(bound for through, bound in self.bindings if place <= through)

    def follow(self, event):
        seq = event["seq"]
        match event["type"]:
            case "seed_committed":
                self.bindings, self.kept = [], {}
            case "undone":
                self.kept[seq] = self.bindings
                self.places[seq] = place = self.place_at(event["to"])
                if event["dice"] == "fresh":
                    cut = [(place, bound) for through, bound in self.bindings if place <= through]
                    self.bindings = [it for it in self.bindings if it[0] < place] + cut[:1]
            case "redone":
                self.places[seq] = max(self.place_at(seq), self.place_at(event["undo"] - 1))
                kept = self.kept.get(event["undo"], [])
                self.bindings = kept + [it for it in self.bindings if not kept or it[0] > kept[-1][0]]


def is_past(event, series):
    """Whether a free roll's key is of an earlier phase, or not after its series' last place."""
    round, phase, *name, number = event["key"].split("/")
    place = (int(round), int(phase), int(number))
    return place[:2] < (event["round"], event["phase"]) or place <= series[tuple(name)].place_at(event["seq"])


def rolls_derived(data):
    """How many rolls follow from a revealed seed. Fails if the chain or any roll is wrong."""
    events = chained_events(data)
    seeds = {sha256(bytes.fromhex(e["seed"])).hexdigest(): e["seed"] for e in events if "seed" in e}
    epoch, bindings, kept, derived = None, [], {}, 0
    series, epochs, seen = defaultdict(Series), {}, {event["seq"] for event in events}
    for event in events:
        seq, now = event["seq"], (event["round"], event["phase"])
        reaching = [bound for through, bound in bindings if now <= through]
        for each in series.values():
            each.follow(event)
        roll = None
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
            case "free_rolled" if "origin" in event and is_past(event, series):
                pass
            case "rolled" | "free_rolled" if "/#" in event["key"]:
                round, phase, *name, number = event["key"].split("/")
                assert (int(round), int(phase)) == now
                roll, bound = event, series[tuple(name)].roll(seq, (*now, int(number)), epoch)
            case "rolled":
                roll, bound = event, [*reaching, epoch][0]
            case "roll_revealed" if event["roll"] not in seen:
                seen.add(event["roll"])
                roll, bound = event["event"], epochs.get(event["event"].get("epoch"))
        if epoch:
            epochs[epoch[0]] = epoch
        if roll and "expression" in roll:
            check_total(roll)
        if roll and roll["source"] == "server":
            began, commitment, mix = bound
            assert roll["epoch"] == began
            if commitment in seeds:
                assert roll["faces"] == faces(seeds[commitment], mix, roll["key"], roll["dice"])
                derived += 1
    return derived
