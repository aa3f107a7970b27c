"""A chat bot that runs a fight against a bandit. Here the terminal is the chat: type `anna: !join`."""

import asyncio
import os
import sys

from clashlog_client import AsyncClient, AsyncCombat, ClashlogError

URL, KEY = os.environ.get("CLASHLOG_URL", "http://127.0.0.1:8000"), os.environ["CLASHLOG_API_KEY"]
BANDIT = {"name": "Bandit", "side": "bandits", "preset": "bandit", "bot": "sensible"}
HELP = "Say !join, !start or !roll 2d6."


async def obey(combat: AsyncCombat, user: str, text: str) -> str | None:
    """Carry out a user's message, and return any reply. The channel hears the outcome from the feed."""
    command, _, rest = text.removeprefix("!").partition(" ")
    if command == "join":
        await combat.join({"id": user, "name": user.title(), "side": "party", "preset": "knight"})
    elif command == "start":
        await combat.start()
    elif command == "roll":
        await combat.free_roll(rest or "d20", combatant=user)
    else:
        asked = [p for p in (await combat.read())["prompts"] if p["combatant"] == user]
        moves = {m["type"]: (p, m["example"]) for p in asked if p["kind"] == "declare" for m in p["legal"]}
        if command not in moves:
            return f"You can say !{', !'.join(moves)}." if moves else HELP
        await combat.declare(*moves[command])
    return None


async def narrate(token: str) -> None:
    """Tell the channel what a spectator sees, so that no secret gets out."""
    async with AsyncClient(URL, token) as spectator:
        async for update in spectator.combat().follow(told=True):
            lines = [event["sentence"] for event in update.events if "sentence" in event]
            lines += [f"@{user} Your move: !attack, or !help." for user in update.state["waiting_for"]]
            for line in lines:
                print(line, flush=True)


async def main() -> None:
    async with AsyncClient(URL, KEY, short_answers=True) as client, asyncio.TaskGroup() as tasks:
        combat = client.combat((await client.open({"ruleset": "malleus", "combatants": [BANDIT]}))["id"])
        narrator = tasks.create_task(narrate((await combat.add_seat("The channel"))["token"]))
        print(HELP, flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            user, _, text = line.strip().partition(": ")
            user = "_".join(user.split())  # it is his combatant's id, which holds no space
            try:
                reply = await obey(combat, user, text) if text.startswith("!") else None
            except ClashlogError as refusal:
                reply = str(refusal)
            if reply:
                print(f"@{user} {reply}", flush=True)
        narrator.cancel()


asyncio.run(main())
