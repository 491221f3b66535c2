// Links in the lobby: remembering them, copying them, and showing one as a QR code.
// The server keeps only hashes, so this browser is the one place where a link can be found again.

import { call } from "../../../seats/static/api.js";
import { forGood } from "../../../seats/static/storage.js";
import { h } from "../../../viewer/static/dom.js";
import { copyButton } from "../../../viewer/static/inputs.js";

/** @typedef {number | "watch" | "join"} LinkName */
/** @typedef {{ first_table: string, renewals: Record<string, number> }} LinkedTable */

const QR_MARGIN = 4;

/** A link is kept under its number, so one that was replaced elsewhere is not offered here.
 * @type {(name: LinkName, renewals?: number) => string} */
const keyOf = (name, renewals) => (renewals ? `${name}/${renewals}` : String(name === "watch" ? null : name));

export class Links {
  /** @type {Map<string, string[] | null>} */
  #codes = new Map();

  /** @param {string} token The host's. @param {() => void} draw */
  constructor(token, draw) {
    this.token = token;
    this.draw = draw;
  }

  /** @param {string} firstTable @param {LinkName} name @param {{ url: string, renewals?: number }} link */
  keep(firstTable, name, { url, renewals }) {
    const known = forGood.get("links") ?? {};
    known[firstTable] = { ...known[firstTable], [keyOf(name, renewals)]: url };
    forGood.set("links", known);
  }

  /** @param {{ id: string, seats: { seat: number, url: string }[], watch_url: string, join_url: string }} made */
  keepAll(made) {
    for (const link of made.seats) this.keep(made.id, link.seat, link);
    this.keep(made.id, "watch", { url: made.watch_url });
    this.keep(made.id, "join", { url: made.join_url });
  }

  /** @param {LinkedTable} table @param {LinkName} name @returns {string | undefined} */
  find(table, name) {
    return forGood.get("links")?.[table.first_table]?.[keyOf(name, table.renewals[name])];
  }

  /** @param {string} url @param {string} whose */
  copyButton(url, whose, label = "Copy link") {
    return copyButton(url, label, this.draw, { "aria-label": `Copy the link of ${whose}` });
  }

  /** @param {string} url @param {string} whose */
  buttons(url, whose) {
    const open = { href: url, target: "_blank", rel: "noopener", "aria-label": `Open the link of ${whose}` };
    return [this.copyButton(url, whose), h("a.button", open, "Open")];
  }

  /** @param {string} url */
  qrCode(url) {
    if (!this.#codes.has(url)) {
      this.#codes.set(url, null);
      call(this.token, "POST", "qr", /** @type {any} */ ({ body: { url } })).then(
        ({ rows }) => this.#codes.set(url, rows) && this.draw(),
        () => this.#codes.delete(url),
      );
    }
    const rows = this.#codes.get(url) ?? [];
    const runs = rows.flatMap((row, y) =>
      [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`),
    );
    const size = rows.length + 2 * QR_MARGIN;
    const viewBox = `-${QR_MARGIN} -${QR_MARGIN} ${size} ${size}`;
    return h("svg.qr", { viewBox, role: "img", "aria-label": "QR code" }, h("path", { d: runs.join("") }));
  }
}

/** A warning, if nobody on another machine could open this link. @param {string} url */
export function localOnly(url) {
  return (
    ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname) &&
    h(
      "small.soft",
      "This link works only on this machine. For other devices, start the server with ",
      h("code", "--host"),
      " or ",
      h("code", "--public-url"),
      ".",
    )
  );
}
