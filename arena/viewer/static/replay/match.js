// A packed replay, opened: the views at any step, and what one viewer may see of it.

export const START = -1;

export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.trim()), (letter) => letter.charCodeAt(0));
  const data = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
  let views = [];
  const frames = data.frames.map(
    (changes) => (views = changes.map((change, index) => changed(views[index], change))),
  );
  const lastStep = Math.max(
    frames.length - 2,
    data.events.at(-1)?.event.step ?? 0,
    data.moves.at(-1)?.step ?? 0,
    data.requests.at(-1)?.step ?? 0,
  );
  return { ...data, frames, lastStep, endStep: lastStep + 1 };
}

function changed(before, [set, dropped]) {
  const view = { ...before, ...set };
  for (const key of dropped) delete view[key];
  return view;
}

/** `viewer` is "all", "public" or a seat. Step -1 is the start. Null if the match does not replay. */
export function viewsAt({ frames }, step, viewer) {
  if (!frames.length) return null;
  const [common, ...own] = frames[Math.min(step + 1, frames.length - 1)];
  const views = own.map((differences) => ({ ...common, ...differences }));
  return { view: views[viewer] ?? common, views: viewer === "all" ? views : null };
}

export function entriesUpTo({ events }, step, viewer) {
  const seen = ({ audience }) => viewer === "all" || audience === null || audience.includes(viewer);
  return events.filter((entry) => entry.event.step <= step && seen(entry));
}

/** A move holds its seat's secrets, and that it was asked at all can be one. */
export const maySee = (viewer, seat) => viewer === "all" || seat === viewer;

export function movesAt({ moves, requests, names }, step, viewer) {
  return names.flatMap((_, seat) => {
    const here = (each) => each.step === step && each.seat === seat;
    const [move, sent] = [moves.find(here), requests.filter(here)];
    return maySee(viewer, seat) && (move || sent.length) ? [{ step, seat, ...move, requests: sent }] : [];
  });
}

export function mistakesOf({ moves }, viewer) {
  return moves
    .filter((move) => move.grade && move.grade.label !== "fine" && maySee(viewer, move.seat))
    .map((move) => move.grade);
}

export function defaultMovesOf({ moves }, viewer) {
  return moves.filter((move) => ["fallback", "timeout"].includes(move.source) && maySee(viewer, move.seat));
}
