// The form for a new table.

import { h } from "../../../viewer/static/dom.js";
import { icon } from "../../../viewer/static/icons.js";
import { option, select } from "../../../viewer/static/inputs.js";
import { seatBadge } from "../../../viewer/static/pieces.js";
import { spelled } from "../../../viewer/static/words.js";
import { partsOf } from "../../../seats/static/games.js";
import { field } from "../../../seats/static/frame.js";

const ANY_MODEL = "/";
const USUAL_SEATS = 4;
// Slower than a program wants, so that people can see each move and hear "going once, going twice".
export const FOR_PEOPLE = { window_seconds: 3, pace_seconds: 1 };
const CLOCKS = [
  option("", "No clock"),
  option(30, "30 seconds"),
  option(60, "1 minute"),
  option(120, "2 minutes"),
  option(300, "5 minutes"),
];

export const botOptions = (game) => Object.keys(game.bots).map((name) => option(name, `Bot: ${name}`));
export const numberOrNull = (text) => (text === "" ? null : Number(text));

export function capField(value, set) {
  const oninput = (event) => set(event.target.value);
  const input = h("input", { type: "number", min: 0, step: "any", placeholder: "None", value, oninput });
  return field("Spend cap, in dollars", input);
}

export class NewTable {
  constructor(lobby) {
    this.lobby = lobby;
    this.settings = { clock_seconds: "", budget: "", hints: true, names_shown: false, whispers_shown: false };
    this.seats = [
      { spec: "human", text: "" },
      { spec: "human", text: "" },
    ];
    this.choose(lobby.offer.games[0]);
  }

  choose(game) {
    if (game === this.game) return;
    const usual = this.game?.usual_bot;
    Object.assign(this, { game, options: {} });
    const known = this.kinds().map((each) => each.props.value);
    const size = Math.min(game.seats.at(-1), Math.max(game.seats[0], USUAL_SEATS));
    this.seats = Array.from({ length: size }, (_, seat) =>
      known.includes(this.seats[seat]?.spec) && this.seats[seat].spec !== usual ? this.seats[seat] : this.bot(),
    );
  }

  /** Who can take a seat, as options. */
  kinds() {
    return [
      option("human", "A person"),
      ...this.lobby.offer.players.map(({ name, spec }) => option(name, name === spec ? name : `${name} (${spec})`)),
      option(ANY_MODEL, "A model…"),
      ...botOptions(this.game),
      option("remote", "A remote program"),
    ];
  }

  bot() {
    return { spec: this.game.usual_bot, text: "" };
  }

  /** A handler that makes a change and draws it. */
  doing(change) {
    return (value) => {
      change(value);
      this.lobby.draw();
    };
  }

  async deal(event) {
    event.preventDefault();
    const player = ({ spec, text }) => {
      if (spec === ANY_MODEL) return text.trim();
      return spec === "human" && text.trim() ? `${text.replaceAll("=", " ")}=human` : spec;
    };
    const specs = this.seats.map(({ spec }) => spec);
    const body = {
      ...this.settings,
      ...((specs.includes("human") || !specs.includes("remote")) && FOR_PEOPLE),
      game: this.game.id,
      players: this.seats.map(player),
      options: Object.fromEntries(Object.entries(this.options).filter(([, value]) => value !== "")),
      clock_seconds: numberOrNull(this.settings.clock_seconds),
      budget: numberOrNull(this.settings.budget),
    };
    await this.lobby.act("form", "POST", "tables", body, (made) => this.lobby.links.keepAll(made));
    if (!this.lobby.problems.form) document.querySelector(".table-card h3")?.focus();
  }

  draw() {
    const { game, seats, settings, lobby } = this;
    const set = (name) => this.doing((value) => (settings[name] = value));
    const tick = (name, label) => {
      const onchange = (event) => set(name)(event.target.checked);
      return h("label.row", h("input", { type: "checkbox", checked: settings[name], onchange }), label);
    };
    return h(
      "form.panel.stack.new-table",
      { onsubmit: (event) => this.deal(event) },
      h("h2", "Deal a new table"),
      h(
        "div.boxes",
        { role: "group", "aria-label": "Game" },
        lobby.offer.games.map((each) => this.box(each)),
      ),
      seats.map((seat, index) => this.seatRow(seat, index)),
      seats.length < game.seats.at(-1) &&
        h(
          "button",
          { type: "button", onclick: this.doing(() => seats.push(this.bot())) },
          icon("recruit"),
          "Add a seat",
        ),
      h(
        "div.fields",
        field("Move clock", select(null, settings.clock_seconds, CLOCKS, set("clock_seconds"))),
        capField(settings.budget, set("budget")),
      ),
      h(
        "details",
        h("summary", "House rules"),
        h(
          "div.fields",
          Object.entries(game.options).map(([name, schema]) => this.optionField(name, schema)),
        ),
        tick("hints", "Give hints"),
        tick("names_shown", "Show which bot or model sits where"),
        tick("whispers_shown", "Show people’s whispers to everyone in the replay"),
      ),
      lobby.problems.form && h("p.notice.bad", { role: "alert" }, lobby.problems.form),
      h("button.primary.deal", "Deal the table"),
    );
  }

  box(game) {
    const { controls } = partsOf(game.id);
    const { emblem, cover, pitch } = controls.box;
    const [fewest, most] = [game.seats[0], game.seats.at(-1)];
    const chosen = game === this.game;
    return h(
      "button.box",
      {
        type: "button",
        "data-game": game.id,
        vars: { cover },
        "aria-pressed": chosen,
        onclick: this.doing(() => this.choose(game)),
      },
      controls.icon(emblem),
      h("b", game.title),
      h("small", pitch),
      h("small", chosen && icon("check"), ` ${fewest < most ? `${fewest} to ${most}` : most} seats`),
    );
  }

  seatRow(seat, index) {
    const { game, seats } = this;
    const text = (label, placeholder, required) =>
      h("input.grow", {
        key: label,
        "aria-label": `${label} in seat ${index}`,
        placeholder,
        required,
        value: seat.text,
        oninput: (event) => (seat.text = event.target.value),
      });
    const change = this.doing((spec) => Object.assign(seat, { spec, text: "" }));
    const detail = {
      human: text("Name", "Name"),
      [ANY_MODEL]: text("Model", "provider/model", true),
    }[seat.spec];
    return h(
      "div.row.seat-row",
      seatBadge(index),
      select(`Seat ${index}`, seat.spec, this.kinds(), change),
      detail ?? h("small.soft.grow", game.bots[seat.spec]),
      h(
        "button.quiet",
        {
          type: "button",
          "aria-label": `Remove seat ${index}`,
          disabled: seats.length <= game.seats[0],
          onclick: this.doing(() => seats.splice(index, 1)),
        },
        icon("cross"),
      ),
    );
  }

  optionField(name, schema) {
    const { options, game } = this;
    const set = this.doing((value) => (options[name] = value));
    const usual = String(game.defaults[name]);
    const choices =
      schema.type === "boolean"
        ? [option("false", "no"), option("true", "yes")]
        : schema.enum?.map((each) => option(each));
    const control = choices
      ? select(null, options[name] ?? usual, choices, set)
      : h("input", { placeholder: usual, value: options[name] ?? "", oninput: (event) => set(event.target.value) });
    return field(spelled(name), control, schema.description?.replaceAll("`", ""));
  }
}
