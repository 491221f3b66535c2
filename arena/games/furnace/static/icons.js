import { disc, iconsWith } from "../../../viewer/static/icons.js";

export const icon = iconsWith({
  iron: "M3 3h18v4.5l-6.5 1.5v6l6.5 1.5V21H3v-4.5L9.5 15V9L3 7.5z",
  coal: "M9 3l8 1 2 5-8 2-6-3zM4.3 9l6.2 3.2 1 8.8L4 19l-3-5zm7.5 3l7.8-1.9L23 15l-4 5.5-6.2.5z",
  pick: "M5 2q11-1 17 17-4-7-7-9.5L4 23l-3-2.5L12.5 7Q10 4.5 5 2z",
  swap: "M16 1l7 6-7 6V9H3V5h13zM8 11v4h13v4H8v4l-7-6z",
  gear:
    "M10 1h4l.6 3.2 2.3 1.3 3.1-1.1 2.2 3.6-2.4 2.2v3.6l2.4 2.2-2.2 3.6-3.1-1.1" +
    `-2.3 1.3L14 23h-4l-.6-3.2-2.3-1.3L4 19.6 1.8 16l2.4-2.2v-3.6L1.8 8 4 4.4l3.1 1.1 2.3-1.3z` +
    disc(12, 12, 3.8),
  works: "M2 2h4l1 11 5-4v4l5-4v4l6-4v13H1z",
});
