// One click to a short game against bots, in which the table teaches.

import { partsOf } from "../../../seats/static/games.js";
import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { FOR_PEOPLE } from "./new_table.js";

/** @typedef {{ id: string, title: string, seats: number[], usual_bot: string }} Game */

/** @param {any} lobby @param {Game} game */
async function start(lobby, game) {
  const { seats = game.seats[0], options = {} } = partsOf(game.id).controls.box.firstGame ?? {};
  const players = ["human", ...Array(seats - 1).fill(game.usual_bot)];
  const body = { ...FOR_PEOPLE, game: game.id, players, options, coach: true };
  await lobby.act("first game", "POST", "tables", body, (/** @type {any} */ made) => {
    lobby.links.keepAll(made);
    location.assign(made.seats[0].url);
  });
}

/** @param {any} lobby */
export function firstGame(lobby) {
  const problem = lobby.problems["first game"];
  return h(
    "section.row.first-game",
    h("p", h("b", "New here? "), "Learn by playing a short game against bots."),
    lobby.offer.games.map((/** @type {Game} */ game) =>
      h("button", { onclick: () => start(lobby, game) }, icon("play"), `Learn ${game.title}`),
    ),
    problem && h("p.notice.bad", { role: "alert" }, problem),
  );
}
