// One table in the lobby: its links, who is waited for, and what the host can do about it.

import { h } from "../../../viewer/static/dom.js";
import { partsOf } from "../../../seats/static/games.js";
import { icon } from "../../../viewer/static/icons.js";
import { seatBadge, standings } from "../../../viewer/static/pieces.js";
import { capital, listed } from "../../../viewer/static/words.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { localOnly } from "./links.js";
import { botOptions, capField, numberOrNull } from "./new_table.js";

const STATES = {
  open: ["good", "play", "In play"],
  paused: ["bad", "pause", "Paused"],
  finished: [null, "check", "Finished"],
  closed: [null, "cross", "Closed"],
};
const NEW_LINK = "new link";

export function tableCard(lobby, table) {
  const [tone, emblem, state] = STATES[table.status];
  const started = new Date(table.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const header = [
    h("h3", { tabindex: -1 }, table.participant ?? table.title),
    h("small.soft.grow", table.condition && `${table.condition} · `, started),
    (table.notice || table.players.some((player) => player.trouble)) && h("span.tag.bad", icon("clock"), "Held up"),
    h("span.tag", { class: tone }, icon(emblem), state),
  ];
  const body = cardBody(lobby, table);
  return table.participant
    ? h("details.panel.table-card", { key: table.id }, h("summary.row", header), h("div.stack", body))
    : h("article.panel.stack.table-card", { key: table.id }, h("header.row", header), body);
}

/** A request about this table. With a `question`, that is asked first. */
function act(lobby, table, method, route, { question, body, then } = {}) {
  if (question && !confirm(question)) return lobby.draw();
  return lobby.act(table.id, method, `tables/${table.id}${route}`, body, then);
}

function cardBody(lobby, table) {
  const playing = ["open", "paused"].includes(table.status);
  const close = () => act(lobby, table, "DELETE", "", { question: "Close this table? Its game stays unfinished." });
  return [
    table.status === "paused" && pauseNotice(lobby, table),
    table.notice && h("p.notice.bad", { role: "status" }, table.notice),
    lobby.problems[table.id] && h("p.notice.bad", { role: "alert" }, lobby.problems[table.id]),
    invitation(lobby, table),
    playing &&
      h(
        "div",
        table.players.map((player, seat) => seatRow(lobby, table, player, seat)),
        watchRow(lobby, table),
      ),
    table.result && standings(table.result, table.players.map(finalName), partsOf(table.game).drawing.scoreInWords),
    table.result && afterTheGame(lobby, table),
    h(
      "footer.row",
      h(
        "small.soft.grow",
        `Model spend: ${table.spent}`,
        table.budget !== null && ` of a $${table.budget} cap`,
        ` · ${table.id}`,
      ),
      table.status === "closed" && h("a.button", { href: `/replay#table=${table.id}` }, icon("play"), "Replay"),
      playing && h("button.quiet.danger", { onclick: close }, "Close table"),
    ),
  ];
}

const nameOf = ({ name }) => (name === "human" ? "A person" : name);
const finalName = (player) => [...new Set([...player.earlier, player].map(nameOf))].join(" → ");

function invitation(lobby, table) {
  const free = table.free_seats.length;
  if (!free || table.players.filter(({ spec }) => spec === "human").length < 2) return null;
  const url = lobby.links.find(table, "join");
  const renew = () => renewLink(lobby, table, "join", "Make a new invitation? Any earlier one stops working.");
  return h(
    "div.row.invitation",
    url && lobby.links.qrCode(url),
    h(
      "div.stack",
      h("p", h("b", "Invite friends. "), `One link for all: ${free} ${free > 1 ? "seats are" : "seat is"} free.`),
      h(
        "div.row",
        url && lobby.links.copyButton(url, "the invitation", "Copy invitation"),
        h("button", { class: url && "quiet", onclick: renew }, url ? "Replace" : "New invitation"),
      ),
      url && localOnly(url),
    ),
  );
}

function afterTheGame(lobby, table) {
  const wanted = table.again?.wanted.map((seat) => nameOf(table.players[seat])) ?? [];
  const again = async () => {
    await act(lobby, table, "POST", "/again");
    document.querySelector(".table-card h3")?.focus();
  };
  const url = table.replay_url;
  const changeLink = (question, method) => ({
    onclick: () => act(lobby, table, method, "/replay_link", { question: question && `${question} The old one stops working.` }),
  });
  return [
    wanted.length > 0 && h("p.notice", `${listed(wanted)} would like another game.`),
    h(
      "div.row",
      table.again && h("button.primary", { onclick: again }, icon("cards"), "Play again"),
      h("a.button", { href: url ?? `/replay#table=${table.id}` }, icon("play"), "Replay"),
      url && lobby.links.copyButton(url, "the replay", "Copy replay link"),
      h("button.quiet", changeLink(url && "Make a new replay link?", "POST"), url ? "Replace" : "New replay link"),
      url && h("button.quiet.danger", changeLink("Withdraw the replay link?", "DELETE"), "Withdraw"),
    ),
  ];
}

function pauseNotice(lobby, table) {
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = lobby.caps[table.id];
    act(lobby, table, "POST", "/resume", { body: typed === undefined ? {} : { budget: numberOrNull(typed) } });
  };
  return h(
    "form.notice.bad.stack",
    { onsubmit },
    h("p", { role: "alert" }, h("b", `Paused (${table.reason}). `), `${capital(table.problem)}.`),
    h(
      "div.row.going-on",
      table.budget !== null && capField(lobby.caps[table.id] ?? table.budget, (cap) => (lobby.caps[table.id] = cap)),
      h("button.primary", "Go on"),
      h("small.soft", "or hand a seat to a bot below"),
    ),
  );
}

function renewLink(lobby, table, name, question) {
  const [route, body] = name === "join" ? ["/invitation"] : ["/links", { seat: name === "watch" ? null : name }];
  const then = (link) => lobby.links.keep(table.first_table, name, link);
  return act(lobby, table, "POST", route, { question, body, then });
}

function handOverChoices(lobby, table, player) {
  const game = lobby.offer.games.find((each) => each.id === table.game);
  const earlier = new Map(player.earlier.map((each) => [each.name, each]));
  earlier.delete(player.name);
  if (player.spec === "human") earlier.clear(); // whoever holds the link plays, whatever their name
  const group = (label, options) => options.length > 0 && h("optgroup", { label }, options);
  const named = lobby.offer.players.filter(({ name }) => name !== player.name);
  return [
    group("Give back to", [...earlier.values()].map((each) => option(each.name, nameOf(each)))),
    group("Hand to", [
      ...botOptions(game),
      ...named.map(({ name }) => option(name)),
      ...(["human", "remote"].includes(player.spec) || table.participant ? [] : [option("human", "A person")]),
    ]),
  ];
}

function seatRow(lobby, table, player, seat) {
  const { name, spec, arrived, ready, trouble } = player;
  const outside = ["human", "remote"].includes(spec);
  const url = lobby.links.find(table, seat);
  const replaceLink = () =>
    renewLink(lobby, table, seat, `Replace the link to seat ${seat}? Whoever plays with the old one is shut out.`);
  const change = async (choice) => {
    if (choice === NEW_LINK) return replaceLink();
    // An arrow key alone can change a menu, so nothing happens unasked.
    if (!confirm(`Hand seat ${seat} to ${choice === "human" ? "a person" : choice}?`)) return lobby.draw();
    await lobby.act(table.id, "POST", `tables/${table.id}/seats/${seat}`, { player: choice });
    if (choice === "human" && !player.has_link && !lobby.problems[table.id]) await renewLink(lobby, table, seat);
  };
  const hasLink = outside && !table.participant;
  const choices = [
    option("", "Hand over…"),
    handOverChoices(lobby, table, player),
    hasLink && option(NEW_LINK, "Replace the link"),
  ];
  const presence = arrived ? (ready ? "seated" : "reading the welcome") : "not here yet";
  const state = [outside ? presence : name !== spec && spec, table.waiting?.includes(seat) && "to move"];
  return h(
    "div.row.table-seat",
    seatBadge(seat),
    h("div.who", h("b.name", nameOf(player)), h("small.soft", state.filter(Boolean).join(" · "))),
    hasLink && (url ? lobby.links.buttons(url, `seat ${seat}`) : h("button", { onclick: replaceLink }, "New link")),
    select(`Hand over seat ${seat}`, "", choices, change),
    trouble && h("p.notice.bad.trouble", trouble),
  );
}

function watchRow(lobby, table) {
  const url = lobby.links.find(table, "watch");
  const renew = () => renewLink(lobby, table, "watch", "Make a new link for spectators? The old one stops working.");
  return h(
    "div.row.table-seat",
    h("div.who", h("b", "Spectators"), h("small.soft", "see only what is public")),
    url && lobby.links.buttons(url, "spectators"),
    h("button.renew", { onclick: renew, "aria-label": "New link for spectators" }, "New link"),
  );
}
