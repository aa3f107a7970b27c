"""Playing a phase of any game."""

from tests.support.combat import ok


def play_phase(combat):
    """Everyone attacks who can. Whoever is left is passed over."""
    prompts = combat.state()["prompts"]
    passed_over = []
    for prompt in prompts:
        attacks = [legal["example"] for legal in prompt.get("legal") or () if legal["type"] == "attack"]
        if attacks:
            ok(combat.declare(prompt["combatant"], attacks[0], prompt=prompt["id"]))
        else:
            passed_over.append(prompt["id"])
    if passed_over:
        ok(combat.post("advance", prompts=passed_over))
