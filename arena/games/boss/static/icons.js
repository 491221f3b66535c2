import { disc, iconsWith } from "../../../viewer/static/icons.js";

export const icon = iconsWith({
  plane:
    "M12 1c1 0 1.7 1.5 1.7 3v4.7L23 14v2.4l-9.3-2.7v4.8l2.8 2.2V23L12 21.7 7.5 23v-2.3" +
    "l2.8-2.2v-4.8L1 16.4V14l9.3-5.3V4c0-1.5.7-3 1.7-3z",
  bank: "M12 1l11 6v2H1V7zM3 10.5h3V18H3zm5 0h3V18H8zm5 0h3V18h-3zm5 0h3V18h-3zM1 19.5h22V23H1z",
  reel:
    disc(12, 12, 11) +
    disc(12, 6, 2.6) +
    disc(17.7, 10.2, 2.6) +
    disc(15.5, 16.9, 2.6) +
    disc(8.5, 16.9, 2.6) +
    disc(6.3, 10.2, 2.6) +
    disc(12, 12, 1),
  gem:
    "M6 3h3L7 8.5H1.5zm4.3 0h3.4l2 5.5H8.3zM15 3h3l4.5 5.5H17zM1.5 9.7H7L10.5 21zm6.8 0h7.4" +
    "L12 22.5zm8.7 0h5.5L13.5 21z",
  ship: "M10 3h4v4h4v5H6V7h4zM1 13.5h22L19 21H5z",
  suitcase:
    "M8 3h8v4h-2V5h-4v2H8zM4 7h1v14H4q-3 0-3-3v-8q0-3 3-3zm2.5 0h11v14h-11zM19 7h1q3 0 3 3v8q0 3-3 3h-1z",
  stop: "M7.4 1h9.2L23 7.4v9.2L16.6 23H7.4L1 16.6V7.4zM5 10v4h14v-4z",
});
