// The panel that says whose move it is, and holds this seat's moves or the final standings.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { standings, winnersInWords } from "../../../viewer/static/pieces.js";
import { listed } from "../../../viewer/static/words.js";
import { moveButton } from "../controls/widgets.js";

const PAUSES = {
  budget: "The table has reached its spend cap. The host can raise it, or hand a seat to a bot.",
  host: "The host is changing the table.",
  interrupted: "The server is stopping. This link will work again when it is back.",
  closed: "The host has closed this table.",
  disk: "The server cannot write the game down. The host can go on once there is room.",
};
const STALLED = "This is taking a while. Someone may be thinking, or the host’s lobby may show a pause.";
const ANY_PAUSE = "A player cannot be reached. The host can try again, or hand its seat to a bot.";

export function movePanel(page, turn, controls, drawing) {
  const { session, folded } = page;
  const { table, result } = session.seen;
  const deciding = Boolean(session.decision);
  const [title, body] = result
    ? [winnersInWords(result, table.names), ending(page, drawing)]
    : deciding
      ? [controls.title(turn), [hint(session, turn, drawing), Object.values(controls.moves(turn))]]
      : [whoseMove(session.seen, controls, turn), aside(session.seen, turn, drawing)];
  const fold = () => {
    page.folded = !folded;
    page.draw();
  };
  return h(
    "section.panel.move-panel",
    {
      class: [deciding && "deciding", folded && "folded"],
      "aria-label": "Your move",
      "data-decision": deciding ? session.decision.kind : null,
    },
    h(
      "header",
      h("h2", { tabindex: -1, "aria-live": "polite" }, title),
      deciding && clock(session.deadline),
      deciding &&
        table.hints &&
        h("button.quiet", { onclick: () => session.askForHint() }, icon("bulb"), "Hint"),
      (deciding || result) &&
        h(
          "button.quiet.fold",
          { onclick: fold, "aria-expanded": !folded, "aria-label": "Show or hide" },
          icon("on"),
        ),
    ),
    h(
      "div.stack.choices",
      { key: deciding ? session.decision.id : "none" },
      session.offline && h("p.notice.bad", { role: "alert" }, "The connection is lost. Trying again…"),
      table.paused && h("p.notice", { role: "alert" }, h("b", "Paused. "), PAUSES[table.paused] ?? ANY_PAUSE),
      session.problem && h("p.notice.bad", { role: "alert" }, session.problem),
      session.stalled && !deciding && h("p.soft", STALLED),
      body,
      otherMatches(page),
    ),
  );
}

function whoseMove({ table, view }, controls, turn) {
  if (table.paused) return table.paused === "closed" ? "This table is closed" : "Play is paused";
  if (table.waiting === null) return controls.windowTitle?.(turn) ?? "Waiting for the table…";
  const awaited = table.waiting.filter((seat) => seat !== view.seat || !table.playing);
  return `Waiting for ${listed(awaited.map((seat) => table.names[seat])) || "the table"}…`;
}

function aside({ table, view }, turn, drawing) {
  if (view.seat !== null && !table.playing)
    return h("p.soft", "A bot plays this seat now. You can go on watching.");
  return (
    table.sealed &&
    h("p.soft", icon("lock"), ` Your answer is in: ${drawing.moveInWords(table.sealed, turn.names, view)}`)
  );
}

function clock(deadline) {
  if (deadline === null) return null;
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const shown = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return h("span.tag", { class: left <= 10 && "bad", role: "timer" }, icon("clock"), shown);
}

function hint({ hint: move }, turn, drawing) {
  if (!move) return null;
  return h(
    "div.notice.row.hint",
    { role: "status" },
    h("span.grow", "A bot would: ", h("b", drawing.moveInWords(move, turn.names, turn.view))),
    moveButton(turn, move, "", "Do that"),
  );
}

function ending({ session }, drawing) {
  const { result, table } = session.seen;
  return [
    standings(result, table.names, drawing.scoreInWords),
    table.replay &&
      h(
        "a.button.primary",
        { href: `/replay#token=${session.token}` },
        icon("play"),
        "Watch the replay, with every secret",
      ),
  ];
}

function otherMatches({ session, others, moreToCome, openMatch }) {
  const over = Boolean(session.seen.result);
  const next = others.find((each) => each.decision) ?? (over ? others[0] : null);
  if (next)
    return h(
      "button",
      { onclick: () => openMatch(next.match) },
      over ? "Next match" : "Another match waits for you",
      icon("arrow"),
    );
  return over && moreToCome && h("p.soft", "Your next match will show here.");
}
