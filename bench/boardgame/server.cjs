// usage: node server.cjs PORT [FOLDER]. With no folder, matches are kept in memory.
const { Server, FlatFile } = require("boardgame.io/server");

const [port, dir] = process.argv.slice(2);

// Far lighter than Malleus: each declares in secret, and then the higher d20 under 16 does 4d6.
const duel = {
  name: "duel",
  setup: () => ({ wounds: [0, 0], declared: [null, null] }),
  playerView: ({ G, playerID }) => ({ ...G, declared: G.declared.map((d, n) => (`${n}` === playerID ? d : null)) }),
  moves: {
    declare: ({ G, playerID, random }, maneuver) => {
      G.declared[playerID] = maneuver;
      if (G.declared.includes(null)) return;
      const [first, second] = random.D20(2).map((face) => (face < 16 ? face : 0));
      if (first !== second) G.wounds[Number(first > second)] += random.D6(4).reduce((sum, face) => sum + face);
      G.declared = [null, null];
    },
  },
  turn: { activePlayers: { all: "declaring" }, stages: { declaring: {} } },
};

Server({ games: [duel], origins: [], db: dir ? new FlatFile({ dir }) : undefined })
  .run({ port: { port: Number(port), host: "127.0.0.1" } })
  .then(() => console.log("listening"));
