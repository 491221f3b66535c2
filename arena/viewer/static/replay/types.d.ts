// A replay as arena/viewer/data.py packs it, and the viewer that its parts draw for.

/** Whose knowledge is shown: a seat's, a spectator's, or everyone's. */
type SeenBy = number | "public" | "all";
type FaultLabel = "inaccuracy" | "mistake" | "blunder";

interface Verdict {
  step: number;
  seat: number;
  label: "fine" | FaultLabel;
  chapter: string | null;
  made: string;
  /** Null if the move made was the best found. */
  best: string | null;
  cost: string;
}

interface SeatAccount {
  seat: number;
  rank: number | null;
  score: string | null;
  sources: { amount: number; text: string }[];
  decisions: number;
  mean_loss: number | null;
  faults: Record<FaultLabel, number>;
  dearest: Verdict[];
}

interface TurningPoint {
  step: number;
  chapter: string | null;
  changes: { seat: number; before: number; after: number }[];
  text: string;
  /** The dearest move in that chapter by the seat that fell. */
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
}

interface StoredMove {
  step: number;
  seat: number;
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
  account: { seats: SeatAccount[]; turning_points: TurningPoint[]; method: string | null };
  result: { scores: number[]; ranks: number[] } | null;
  lastStep: number;
  /** One past the last step, where the account is shown. */
  endStep: number;
}

interface ReplayViewer {
  match: Replay;
  step: number;
  seat: SeenBy;
  chapters: { step: number; title: string }[];
  timer: number | null;
  copied: boolean;
  /** What the page says in place of the graph, while it has the match graded. */
  grading: string | null;
  /** The request that fills the screen. */
  enlarged: SentRequest | null;
  /** The address that "Copy link" copies. The page supplies it, since its own may open a seat. */
  linkTo?: (at: { step: number; seat: SeenBy }) => string;
  /** The way back to the page that led here, and that page's news. Both stay in view. */
  back?: { label: string; href: string };
  notice?: unknown;
  go(step: number | string, seat?: SeenBy | string): void;
  jump(direction: number): void;
  jumpToMistake(direction: number): void;
  playOrPause(): void;
  copyLink(): void;
  enlarge(request: SentRequest | null): void;
}
