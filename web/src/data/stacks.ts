import type { Frames, Shape } from "../model/forest";
import { learnNames } from "../text/names";
import type { Names } from "./payload";
import { readJson, readVarints, type Varints } from "./sections";

export interface Stacks extends Shape {
  names: Names;
  methodsByName: Map<string, number>;
}

const HIDDEN_MARK = "[hidden]";

/** Each is a method, a line plus 1, and a kind. One more is added, for stacks with all hidden. */
function decodeFrames(input: Varints, names: Names): Frames {
  const count = input.next();
  const method = new Int32Array(count + 1);
  const line = new Int32Array(count + 1).fill(-1);
  const kind = new Uint8Array(count + 1);
  for (let i = 0; i < count; i++) {
    method[i] = input.next();
    line[i] = input.next() - 1;
    kind[i] = input.next();
  }
  if (!names.methods.includes(HIDDEN_MARK)) names.methods.push(HIDDEN_MARK);
  method[count] = names.methods.indexOf(HIDDEN_MARK);
  kind[count] = names.kinds.indexOf("mark");
  return { method, line, kind, hidden: count, methodCount: names.methods.length };
}

/** Each stack drops some frames from the one before it, and adds some. */
function decodeShape(input: Varints, frames: Frames): Shape {
  const nodeOf = new Int32Array(input.next());
  const parent = new Int32Array(input.next());
  const frame = new Int32Array(parent.length);
  const end = new Int32Array(parent.length);
  const path: number[] = [];
  const addStack = (first: number): number => {
    for (let dropped = input.next(); dropped > 0; dropped--) end[path.pop() ?? 0] = first;
    const last = first + input.next();
    for (let node = first, above = path[path.length - 1] ?? -1; node < last; above = node++) {
      parent[node] = above;
      frame[node] = input.next();
      path.push(node);
    }
    return last;
  };
  for (let stack = 0, count = 0; stack < nodeOf.length; stack++) {
    count = addStack(count);
    nodeOf[stack] = path[path.length - 1];
  }
  for (const node of path) end[node] = end.length;
  return { forest: { frames, parent, frame, end }, nodeOf };
}

export async function loadStacks(): Promise<Stacks> {
  const [input, names] = await Promise.all([readVarints("stacks"), readJson<Names>("names")]);
  const shape = decodeShape(input, decodeFrames(input, names));
  const methodsByName = new Map(names.methods.map((name, method) => [name, method]));
  learnNames(names, methodsByName);
  return { ...shape, names, methodsByName };
}
