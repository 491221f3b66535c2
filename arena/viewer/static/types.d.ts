// What a game's drawing and controls are given. Views, events and moves are the game's own JSON.

type View = Record<string, any>;
type GameEvent = Record<string, any>;
type Move = { type: string } & Record<string, any>;

/** One moment of a match, as one viewer knows it. */
interface Scene {
  view: View;
  names: string[];
  /** What the game's `Browser.glossary` gave. */
  glossary: Record<string, any>;
  /** The events that this viewer has seen so far. */
  events: GameEvent[];
  /** The seats that have yet to answer. Null while that is a secret. */
  waiting: number[] | null;
  /** This seat's move, while it waits for the others'. */
  sealed?: Move | null;
  /** Every seat's view, in a replay that sees all. */
  views?: View[] | null;
}

/** A seat's moment to move. */
interface Turn extends Scene {
  /** The entries of the menu for one type of move. */
  entries(type: string): { type: string; fields: Record<string, any> }[];
  /** What is half built. It lasts while the controls' `draftKey` stays the same, also through a reload. */
  draft: Record<string, any>;
  edit(changes: Record<string, unknown>): void;
  /** What is open in the panel in place of the usual moves. It closes when the decision ends. */
  opened: string | null;
  open(name: string | null): void;
  /** `beside` adds fields to the answer, such as `wait`. */
  send(move: Move, beside?: Record<string, unknown>): void;
  /** The server's word on a move that is not yet made. Null until it comes; the page is then drawn again. */
  preview(move: Move): { preview: any; refusal: string | null; code?: string } | null;
}

/** Something that happened to this seat, in a sentence. */
type News = { text: string; tone?: "good" | "bad" };

/** One line of the pledge dialog: the start of a sentence, and the buttons that end it and say it. */
type PledgeChoices = { words: unknown; choices: { label: unknown; pledge: Move; bluff?: boolean }[] };
