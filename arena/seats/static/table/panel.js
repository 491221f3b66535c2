// The panel that says whose move it is, and holds this seat's moves or the final standings.

import { h } from "../../../viewer/static/dom.js";
import { explainOnTap } from "../../../viewer/static/explain.js";
import { icon } from "../../../viewer/static/icons.js";
import { winnersInWords } from "../../../viewer/static/pieces.js";
import { listed } from "../../../viewer/static/words.js";
import { moveButton } from "../controls/widgets.js";
import { continueButton, ending } from "./ending.js";
import { scroller } from "./scroller.js";

const PAUSES = {
  budget: "The table has reached its spend cap. The host can raise it, or hand a seat to a bot.",
  host: "The host is changing the table.",
  interrupted: "The server is stopping. This link will work again when it is back.",
  disk: "The server cannot write the game down. The host can go on once there is room.",
};
const CLOSINGS = {
  closed: "The host has closed this table.",
  idle: "This table was closed because you made no move for a long time.",
};
const CUT_SHORT = "The game had to end early, because of a problem on our side. It was not your doing.";
const STALLED = "This is taking a while. Someone may be thinking, or the host’s lobby may show a pause.";
const ANY_PAUSE = "A player cannot be reached. The host can try again, or hand its seat to a bot.";

export function movePanel(page, turn, controls, drawing) {
  const { session, notices } = page;
  const { folded } = session;
  const { table, result } = session.seen;
  const deciding = Boolean(session.decision);
  const [title, { form, buttons }] = result
    ? [winnersInWords(result, table.names), ending(session, drawing.scoreInWords)]
    : deciding
      ? [controls.title(turn), controls.moves(turn)]
      : [whoseMove(session.seen, controls, turn), aside(session)];
  const missed = !result && table.missed;
  const fold = () => session.change({ folded: !folded });
  return h(
    "section.panel.move-panel",
    {
      class: [deciding && "deciding", folded && "folded"],
      "aria-label": "Your move",
      onclick: explainOnTap,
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
      "div.alerts",
      session.offline && h("p.notice.bad", { role: "alert" }, "The connection is lost. Trying again…"),
      table.paused && h("p.notice", { role: "alert" }, whyStopped(table)),
      session.problem && h("p.notice.bad", { role: "alert" }, session.problem),
      missed && h("p.notice.bad", { role: "alert" }, "Your time ran out. Played for you: ", h("b", missed)),
      table.notice && !table.paused && h("p.notice", { role: "status" }, table.notice),
      session.stalled && !deciding && h("p.soft", STALLED),
    ),
    scroller(
      "choices",
      `${session.decision?.id} ${session.opened}`,
      table.playing && !result && !session.opened && notices.news(turn, controls),
      notices.tip(deciding && table.coach && controls.tip(turn)),
      form,
    ),
    h(
      "footer",
      { key: session.decision?.id },
      deciding && hint(session.hint, turn),
      buttons,
      otherMatches(page),
    ),
  );
}

function whyStopped({ paused, closed_for: why, next_url: inStudy }) {
  if (paused === "closed") return CLOSINGS[inStudy ? why : "closed"] ?? CUT_SHORT;
  return [h("b", "Paused. "), PAUSES[paused] ?? ANY_PAUSE];
}

function whoseMove({ table, view }, controls, turn) {
  if (table.paused) return table.paused === "closed" ? "This table is closed" : "Play is paused";
  if (table.waiting === null) return controls.windowTitle?.(turn) ?? "Waiting for the table…";
  const awaited = table.waiting.filter((seat) => seat !== view.seat || !table.playing);
  return `Waiting for ${listed(awaited.map((seat) => table.names[seat])) || "the table"}…`;
}

function aside(session) {
  const { table, view } = session.seen;
  if (table.paused === "closed") return { buttons: continueButton(session) };
  if (view.seat !== null && !table.playing)
    return { form: h("p.soft", "A bot plays this seat now. You can go on watching.") };
  if (table.wait) {
    const rejoin = h("button", { onclick: () => session.post("seat/wait", { wait: null }) }, "Rejoin");
    return {
      form: h("div.row", h("p.soft.grow", `You are sitting out${table.wait === "involved" ? " until something concerns you" : ""}.`), rejoin),
    };
  }
  const answer = table.sealed_words;
  const canBluff = table.playing && table.waiting === null && !answer && !table.coach;
  const onclick = () => session.attempt("POST", "seat/hold", {}); // it may just have closed
  return {
    form: answer && h("p.soft", icon("lock"), ` Your answer is in: ${answer}`),
    buttons: canBluff && h("button", { onclick }, icon("clock"), "Hold it open, as if you had a card"),
  };
}

function clock(deadline) {
  if (deadline === null) return null;
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const shown = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return h("span.tag", { class: left <= 10 && "bad", role: "timer" }, icon("clock"), shown);
}

function hint(advice, turn) {
  if (!advice) return null;
  return h(
    "div.notice.row.hint",
    { role: "status" },
    h("span.grow", "Best move found: ", h("b", advice.words)),
    moveButton(turn, advice.move, "", "Do that"),
  );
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
