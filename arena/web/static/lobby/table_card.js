// One table in the lobby: its links, who is waited for, and what the host can do about it.

import { h } from "../../../viewer/static/dom.js";
import { partsOf } from "../../../seats/static/games.js";
import { icon } from "../../../viewer/static/icons.js";
import { seatBadge, standings } from "../../../viewer/static/pieces.js";
import { capital } from "../../../viewer/static/words.js";
import { field, option, select } from "../../../seats/static/frame.js";
import { botOptions } from "./new_table.js";

const STATES = {
  open: ["good", "play", "In play"],
  paused: ["bad", "pause", "Paused"],
  finished: [null, "check", "Finished"],
  closed: [null, "cross", "Closed"],
};
const NEW_LINK = "new link";

export function tableCard(lobby, table) {
  const [tone, emblem, state] = STATES[table.status];
  const playing = ["open", "paused"].includes(table.status);
  const started = new Date(table.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const close = () =>
    confirm("Close this table? Its game stays unfinished.") &&
    lobby.act(table.id, "DELETE", `tables/${table.id}`);
  return h(
    "article.panel.stack.table-card",
    { key: table.id },
    h(
      "header.row",
      h("h3", { tabindex: -1 }, table.title),
      h("small.soft.grow", started),
      h("span.tag", { class: tone }, icon(emblem), state),
    ),
    table.status === "paused" && pauseNotice(lobby, table),
    lobby.problems[table.id] && h("p.notice.bad", { role: "alert" }, lobby.problems[table.id]),
    playing &&
      h(
        "div",
        table.players.map((player, seat) => seatRow(lobby, table, player, seat)),
        watchRow(lobby, table),
      ),
    table.result &&
      standings(
        table.result,
        table.players.map((player) => player.name),
        partsOf(table.game).drawing.scoreInWords,
      ),
    h(
      "footer.row",
      h(
        "small.soft.grow",
        `Model spend: ${table.spent}`,
        table.budget !== null && ` of a $${table.budget} cap`,
        ` · ${table.id}`,
      ),
      (table.result || table.status === "closed") &&
        h("a.button", { href: `/replay#table=${table.id}` }, icon("play"), "Replay"),
      playing && h("button.quiet.danger", { onclick: close }, "Close table"),
    ),
  );
}

function pauseNotice(lobby, table) {
  const cap = lobby.caps[table.id] ?? table.budget ?? "";
  const onsubmit = (event) => {
    event.preventDefault();
    const { value } = event.target.elements.cap ?? {};
    lobby.act(
      table.id,
      "POST",
      `tables/${table.id}/resume`,
      value === undefined ? {} : { budget: value === "" ? null : Number(value) },
    );
  };
  const capInput = h("input", {
    name: "cap",
    type: "number",
    min: 0,
    step: "any",
    placeholder: "None",
    value: cap,
    oninput: (event) => (lobby.caps[table.id] = event.target.value),
  });
  return h(
    "form.notice.bad.stack",
    { onsubmit },
    h("p", { role: "alert" }, h("b", `Paused (${table.reason}). `), `${capital(table.problem)}.`),
    h(
      "div.row.going-on",
      table.budget !== null && field("Spend cap, in dollars", capInput),
      h("button.primary", "Go on"),
      h("small.soft", "or hand a seat to a bot below"),
    ),
  );
}

function renewLink(lobby, table, seat) {
  return lobby.act(table.id, "POST", `tables/${table.id}/links`, { seat }, (link) =>
    lobby.keepLinks(table.id, [link]),
  );
}

async function copy(lobby, url) {
  try {
    await navigator.clipboard.writeText(url);
    lobby.copied = url;
    lobby.draw();
  } catch {
    prompt("Copy this link", url); // a page without TLS has no clipboard
  }
}

function linkButtons(lobby, table, seat, whose) {
  const url = lobby.links[table.id]?.[seat];
  if (!url)
    return h(
      "button",
      { onclick: () => renewLink(lobby, table, seat), title: "The old link stops working" },
      "New link",
    );
  return [
    h(
      "button",
      { onclick: () => copy(lobby, url), "aria-label": `Copy the link of ${whose}` },
      lobby.copied === url ? [icon("check"), "Copied"] : "Copy link",
    ),
    h(
      "a.button",
      { href: url, target: "_blank", rel: "noopener", "aria-label": `Open the link of ${whose}` },
      "Open",
    ),
  ];
}

function seatRow(lobby, table, { name, spec, arrived }, seat) {
  const outside = ["human", "remote"].includes(spec);
  const change = (choice) => {
    // An arrow key alone can change a menu, so nothing happens unasked.
    const question =
      choice === NEW_LINK ? `Shut out the old link to seat ${seat}?` : `Hand seat ${seat} to ${choice}?`;
    if (!confirm(question)) return lobby.draw();
    if (choice === NEW_LINK) return renewLink(lobby, table, seat);
    const linkIfNeeded = () =>
      choice === "human" && !lobby.links[table.id]?.[seat] && renewLink(lobby, table, seat);
    return lobby.act(table.id, "POST", `tables/${table.id}/seats/${seat}`, { player: choice }, linkIfNeeded);
  };
  const game = lobby.offer.games.find((each) => each.id === table.game);
  const choices = [
    option("", "Hand over…"),
    botOptions(game),
    outside ? option(NEW_LINK, "Replace the link") : option("human", "A person"),
  ];
  const state = [
    outside ? (arrived ? "seated" : "not here yet") : name !== spec && spec,
    table.waiting?.includes(seat) && "to move",
  ];
  return h(
    "div.table-seat",
    seatBadge(seat),
    h(
      "div.who",
      h("b.name", name === "human" ? "A person" : name),
      h("small.soft", state.filter(Boolean).join(" · ")),
    ),
    outside && linkButtons(lobby, table, seat, `seat ${seat}`),
    select("", change, choices, { "aria-label": `Hand over seat ${seat}` }),
  );
}

function watchRow(lobby, table) {
  return h(
    "div.table-seat",
    h("div.who", h("b", "Spectators"), h("small.soft", "see only what is public")),
    linkButtons(lobby, table, null, "spectators"),
  );
}
