import type { Gesture, Shown } from "../src/protocol";
import { html } from "./elements";
import { FlowGraph } from "./graph";
import { DecisionTable } from "./table";

declare function acquireVsCodeApi(): { postMessage(gesture: Gesture): void };

const HELP = "Click a ✕ branch to generate its test. Arrow keys move, and Enter acts.";

const host = acquireVsCodeApi();
let shown: Shown | undefined;
let graph: FlowGraph | undefined;
let table: DecisionTable | undefined;
/** The row that the user chose. */
let chosen: number | undefined;

function part(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) {
    throw new Error(`The page has no #${id}`);
  }
  return element;
}

function rows(): { route: number[] }[] {
  return typeof shown?.table === "object" ? shown.table.rows : [];
}

function selectRow(place: number | undefined, otherwise: number[] = []): void {
  table?.select(place);
  graph?.light(rows()[place ?? -1]?.route ?? otherwise);
}

/** Lights a row that takes the arrow: the chosen one if it does. Without one, the shortest way there. */
function selectArrow(arrow: number): void {
  if (!rows()[chosen ?? -1]?.route.includes(arrow)) {
    const found = rows().findIndex((row) => row.route.includes(arrow));
    chosen = found < 0 ? undefined : found;
  }
  selectRow(chosen, shown?.picture.arrows[arrow]?.branch?.route);
}

function explain(words: string | undefined): void {
  part("hint").textContent = words ?? HELP;
}

/** All that decides how a part is drawn. Drawing it again would take the focus away. */
function looks(value: unknown): string {
  return JSON.stringify(value, (key, inner: unknown) =>
    key === "range" || key === "stale" ? undefined : inner,
  );
}

function present(next: Shown): void {
  const { picture } = next;
  const old = shown;
  shown = next;
  part("title").textContent = picture.title;
  part("summary").textContent = picture.summary + (picture.stale ? " (stale)" : "");
  document.body.classList.toggle("stale", picture.stale);
  if (looks(next) === looks(old)) {
    graph?.move(picture);
    return;
  }
  const stops = (): (HTMLElement | SVGElement)[] => [...(graph?.elements ?? []), ...(table?.elements ?? [])];
  const focused = stops().findIndex((element) => element === document.activeElement);
  const act = (gesture: Gesture) => {
    host.postMessage(gesture);
  };
  graph = new FlowGraph(picture, part("graph"), { act, explain, select: selectArrow });
  if (typeof next.table === "string") {
    table = undefined;
    part("table").replaceChildren(html("p", {}, next.table));
  } else {
    table = new DecisionTable(next.table, picture, part("table"), (row) => {
      selectRow((chosen = row));
    });
  }
  const isSame = picture.key === old?.picture.key;
  chosen = isSame && looks(next.table) === looks(old.table) ? chosen : undefined;
  const missed = rows().findIndex(({ route }) =>
    route.some((arrow) => picture.arrows[arrow]?.state === "missed"),
  );
  selectRow(chosen ?? (missed < 0 ? undefined : missed));
  explain(undefined);
  if (isSame && document.hasFocus()) {
    stops()[focused]?.focus();
  } else if (!isSame) {
    graph.elements[0]?.scrollIntoView({ block: "center", inline: "center" });
  }
}

window.addEventListener("message", (event: MessageEvent<Shown>) => {
  present(event.data);
});
host.postMessage({ kind: "ready" });
