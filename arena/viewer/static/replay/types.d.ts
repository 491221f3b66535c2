// A replay as arena/viewer/data.py packs it, and the viewer that its parts draw for.

/** Whose knowledge is shown: a seat's, a spectator's, or everyone's. */
type SeenBy = number | "public" | "all";

/** A step, and the seat whose move there is meant. */
interface Moment {
  step: number;
  seat?: number;
  chapter: string | null;
}

interface Verdict extends Moment {
  seat: number;
  player: string;
  label: "fine" | "inaccuracy" | "mistake" | "blunder";
  made: string;
  /** Null if the move made was the best found. */
  best: string | null;
  cost: string;
  /** Each of these has a sentence for the move made, and then one for the best. */
  leads_to?: string[] | null;
  outlooks?: string[] | null;
}

interface SeatAccount {
  seat: number;
  rank: number | null;
  score: string | null;
  sources: { amount: number; text: string }[];
  players: { summary: string; dearest: Verdict[] }[];
}

interface Swing extends Moment {
  changes: { seat: number; name: string; before: number; after: number }[];
  text: string;
  /** The dearest move in that stretch by the seat that fell. */
  mistake: Verdict | null;
}

interface SentRequest {
  step: number;
  seat: number;
  facts: string;
  problem: { title: string; text: string } | null;
  reply: string | null;
  reasoning: string | null;
  prompt: [role: string, paragraphs: number[]][] | null;
  unfolded?: Record<string, boolean>;
}

interface StoredMove {
  step: number;
  seat: number;
  /** Who made it, if the seat changed hands. */
  player?: string;
  source: string;
  text: string;
  grade?: Verdict;
}

interface Replay {
  title: string;
  names: string[];
  frames: View[][];
  events: { event: GameEvent; audience: number[] | null; line: { tone: string } | null }[];
  moves: StoredMove[];
  requests: SentRequest[];
  /** What all the requests for one answer cost, by "STEP.SEAT". */
  costs: Record<string, string>;
  paragraphs: string[];
  /** Each seat's placing before each step, and after the last. */
  chances: number[][] | null;
  stale_grades: boolean;
  account: { seats: SeatAccount[]; turning_points: Swing[]; luck: Swing[]; method: string | null };
  result: { scores: number[]; ranks: number[] } | null;
  lastStep: number;
  /** One past the last step, where the account is shown. */
  endStep: number;
}

interface ReplayViewer {
  match: Replay;
  step: number;
  seat: SeenBy;
  /** Whether the board is drawn as it was before the step. */
  before: boolean;
  chapters: { step: number; seat?: number; title: string }[];
  timer: number | null;
  address: { step: number; seat: SeenBy; move?: number };
  /** What the page says in place of the graph, while it has the match graded. */
  grading: string | null;
  /** The request that fills the screen. */
  enlarged: SentRequest | null;
  /** The address that "Copy link" copies. The page supplies it, since its own may open a seat. */
  linkTo?: (at: ReplayViewer["address"]) => string;
  /** The way back to the page that led here, and that page's news. Both stay in view. */
  back?: { label: string; href: string };
  notice?: unknown;
  go(step: number | string, seat?: SeenBy | string): void;
  /** Go to a step, with that seat's move first and on screen. */
  open(step: number, move?: number | null): void;
  jump(direction: number): void;
  jumpToMistake(direction: number): void;
  playOrPause(): void;
  draw(): void;
  enlarge(request: SentRequest | null): void;
}
