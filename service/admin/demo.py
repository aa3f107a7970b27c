"""The fight that `serve --demo` opens: there to be played, and the same one on every start."""

from events.log.commands import Encounter, Entrant, Open, Start
from events.log.values import GM
from service.combat.handler import RequestIdentity
from service.combat.unit_of_work import UnitOfWork
from service.runtime.services import Services
from service.runtime.settings import Settings

DEMO = Encounter(
    ruleset="malleus",
    name="Ambush at the ford",
    tags=("demo",),
    combatants=(
        Entrant(id="astrid", name="Astrid", side="Travellers", preset="knight"),
        Entrant(id="bjorn", name="Björn", side="Bandits", preset="bandit"),
        Entrant(id="ulf", name="Ulf", side="Bandits", preset="bandit", bot="sensible"),
    ),
)


async def open_demo(settings: Settings) -> tuple[str, str]:
    """Its id and its game master's token."""
    services = Services(settings)
    try:
        identity = RequestIdentity(
            await services.authenticator.identify(settings.operator_keys[0]), key="clashlog-demo"
        )
        id = identity.new_combat_id()

        async def plan(work: UnitOfWork) -> None:
            await work.run(Open(id=id, encounter=DEMO, commitment=work.new_seed()))
            await work.run(Start())
            work.play_on()

        return id, (await services.handler.create(id, identity, plan)).tokens[GM]
    finally:
        await services.close()
