import type { Forest } from "./forest";

/** The nodes of the forest that a call node merges. */
export interface Members {
  nodes: Int32Array;
  /** Going towards callers, where each one's path began. Else the nodes themselves. */
  origins: Int32Array;
  /** Those of the origins. They are carried along, as the forest's are too far apart in memory. */
  weights: Float64Array;
}

/** The members of one method, as the range from `start` up to `end` among all. */
export interface Group {
  method: number;
  start: number;
  end: number;
  kinds: number[];
}

/** By frame, and `next` by method. They are kept, so that a small node costs little. */
let scratch = { sizes: new Int32Array(0), totals: new Float64Array(0), next: new Int32Array(0) };

/** Sorts members by their method, and drops those whose node is -1. */
export function groupByMethod(
  forest: Forest,
  members: Members,
): { sorted: Members; groups: Group[] } {
  const { method, kind, methodCount } = forest.frames;
  if (scratch.sizes.length < method.length || scratch.next.length < methodCount) {
    const [sizes, next] = [method.length, methodCount].map((size) => new Int32Array(size));
    scratch = { sizes, totals: new Float64Array(method.length), next };
  }
  const { sizes, totals, next } = scratch;
  const { nodes, origins, weights } = members;
  const frames = new Int32Array(nodes.length);
  const used: number[] = [];
  for (let i = 0; i < nodes.length; i++) frames[i] = nodes[i] < 0 ? -1 : forest.frame[nodes[i]];
  for (let i = 0; i < nodes.length; i++) {
    if (frames[i] < 0) continue;
    if (sizes[frames[i]]++ === 0) used.push(frames[i]);
    totals[frames[i]] += weights[i];
  }

  const groups: Group[] = [];
  let size = 0;
  for (const frame of used.sort((a, b) => method[a] - method[b])) {
    if (groups[groups.length - 1]?.method !== method[frame]) {
      groups.push({ method: method[frame], start: size, end: size, kinds: [] });
      next[method[frame]] = size;
    }
    const group = groups[groups.length - 1];
    group.end = size += sizes[frame];
    group.kinds[kind[frame]] = (group.kinds[kind[frame]] ?? 0) + totals[frame];
    sizes[frame] = totals[frame] = 0;
  }
  const sorted = {
    nodes: new Int32Array(size),
    origins: new Int32Array(size),
    weights: new Float64Array(size),
  };
  for (let i = 0; i < nodes.length; i++) {
    if (frames[i] < 0) continue;
    const place = next[method[frames[i]]]++;
    sorted.nodes[place] = nodes[i];
    sorted.origins[place] = origins[i];
    sorted.weights[place] = weights[i];
  }
  return { sorted, groups };
}
