"""What an analyst does, in this process: save logs, run the commands, read rows."""

import json
import multiprocessing

from click.testing import CliRunner

from events.log.files import export
from service.analytics.exporting import rows_of
from service.cli import main
from tests.support.combat import DUEL
from tests.support.fight import Fight, do

_NO_SETTINGS = dict.fromkeys(("CLASHLOG_URL", "CLASHLOG_API_KEY", "CLASHLOG_PSEUDONYMS"))

# Or the workers of every export in the tests would import these anew. The last one loads the games.
multiprocessing.set_forkserver_preload(["pytest", __name__, "service.roster.preload"])


def run(*arguments, status=0):
    result = CliRunner(env=_NO_SETTINGS).invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def stats(source, *flags):
    return json.loads(run("stats", source, "--json", *flags).stdout)


def sql(source, query, *flags):
    return [tuple(row.values()) for row in stats(source, "--sql", query, *flags)]


def log_of(fight):
    return export.write(fight.records, fight.combat.table.id, fight.combat.table.ruleset)


def rows(fight, shape):
    return [row for row in rows_of(export.parse(log_of(fight))) if isinstance(row, shape)]


def save(folder, *played):
    """Fights in memory, or combats on a service."""
    folder.mkdir(exist_ok=True)
    for it in played:
        if isinstance(it, Fight):
            (folder / f"{it.combat.table.id}.jsonl").write_bytes(log_of(it))
        else:
            (folder / f"{it.id}.jsonl").write_bytes(it.get("export").content)
    return folder


class Numbered(Fight):
    """A duel with server dice and an id of its own, one exchange in."""

    def __init__(self, number, combatants=DUEL, **encounter):
        self._id, self._encounter = f"{number:020x}", encounter
        super().__init__("malleus", combatants, dice="server", seed=number)
        self.begun = self.combat.seq
        self.exchange()

    def send(self, command, actor="gm", **fields):
        if command == "open":
            fields |= {"id": self._id, "encounter": fields["encounter"] | self._encounter}
        return super().send(command, actor, **fields)

    def exchange(self):
        self.phase(astrid=[do("attack", "bjorn")], bjorn=[do("attack", "astrid")])
