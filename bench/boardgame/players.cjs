// usage: node players.cjs PORT MATCHES MOVES_BEHIND. For each line of input, a number of seconds,
// it plays that long and prints the moves a second. With no moves behind, each turn has new matches.
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { io } = require("socket.io-client");

const [port, matches, behind] = process.argv.slice(2).map(Number);

async function join() {
  const matchID = crypto.randomUUID();
  const socket = io(`http://127.0.0.1:${port}/duel`, { transports: ["websocket"], forceNew: true });
  socket.emit("sync", matchID, "0", undefined, 2);
  await once(socket, "sync");
  return { matchID, socket, moves: 0 };
}

async function move(match) {
  const playerID = `${match.moves % 2}`;
  const action = { type: "MAKE_MOVE", payload: { type: "declare", args: ["attack"], playerID } };
  match.socket.emit("update", action, match.moves, match.matchID, playerID);
  const [, state] = await once(match.socket, "update");
  if (state._stateID !== ++match.moves) throw new Error("The move was not made.");
}

async function main() {
  const long = behind ? await join() : null;
  while (long && long.moves < behind) await move(long);
  console.log("ready");
  for await (const seconds of createInterface({ input: process.stdin })) {
    const playing = long ? [long] : await Promise.all(Array.from({ length: matches }, join));
    const start = performance.now();
    let moves = 0;
    await Promise.all(
      playing.map(async (match) => {
        for (; performance.now() - start < Number(seconds) * 1000; moves++) await move(match);
      }),
    );
    console.log((moves * 1000) / (performance.now() - start));
    if (!long) for (const match of playing) match.socket.close();
  }
  long?.socket.close();
}

main();
