import { type Forest, innermostCalls, outermostNodes, type Sums } from "./forest";
import { type Group, groupByMethod, type Members } from "./members";

/** The method of a tree's root when that stands for everything. */
export const ALL = -1;

interface Tree {
  forest: Forest;
  towardsCallers: boolean;
  /** By node of the forest. A member of a call node has the weight of its origin. */
  weights: Float64Array;
  /** The same, but 0 only where there is no sample. */
  presence: Float64Array;
  /** The weights for other values on the same forest. */
  weightsOf: (sums: Sums) => Float64Array;
}

function treeOf(sums: Sums, towardsCallers: boolean, weightsOf: Tree["weightsOf"]): Tree {
  const weights = weightsOf(sums);
  const presence = sums.presence ? weightsOf(sums.presence) : weights;
  return { forest: sums.forest, towardsCallers, weights, presence, weightsOf };
}

function membersOf(tree: Tree, list: number[]): Members {
  const nodes = Int32Array.from(list);
  const weights = new Float64Array(nodes.length);
  for (let i = 0; i < nodes.length; i++) weights[i] = tree.weights[nodes[i]];
  return { nodes, origins: nodes, weights };
}

function presentNodes({ presence }: Tree): number[] {
  const nodes: number[] = [];
  for (let node = 0; node < presence.length; node++) if (presence[node] > 0) nodes.push(node);
  return nodes;
}

/** Adds the sampled nodes that have one parent, and lie from `first` up to `last`. */
function addSiblings(tree: Tree, first: number, last: number, nodes: number[]): void {
  const { end } = tree.forest;
  for (let node = first; node < last; node = end[node]) {
    if (tree.presence[node] > 0) nodes.push(node);
  }
}

/**
 * A node of a tree of methods. It merges the forest's nodes that differ only in line or kind, and
 * works out its children when they are first asked for: most are too small ever to be seen.
 */
export class CallNode {
  readonly depth: number;
  /** Equal for the same path in another tree. */
  readonly key: number;
  readonly method: number;
  /** The total, by frame kind. It has holes. */
  readonly kinds: number[];
  total: number;
  private found?: CallNode[];

  private constructor(
    private readonly tree: Tree,
    private readonly siblings: Members,
    private readonly group: Group,
    readonly parent?: CallNode,
  ) {
    this.method = group.method;
    this.kinds = group.kinds;
    this.total = group.kinds.reduce((sum, part) => sum + part, 0);
    this.depth = parent ? parent.depth + 1 : 0;
    this.key = ((parent?.key ?? 0) * 1_000_003 + this.method + 2) % 4_294_967_291;
  }

  /** From the roots of the stacks to their callees or, inverted, from their leaves to callers. */
  static all(sums: Sums, isInverted: boolean): CallNode {
    const tree = treeOf(sums, isInverted, (of) => (isInverted ? of.self : of.total));
    const nodes = isInverted ? presentNodes(tree) : [];
    if (!isInverted) addSiblings(tree, 0, sums.forest.end.length, nodes);
    const root = CallNode.root(tree, ALL, []);
    root.found = root.childrenFrom(membersOf(tree, nodes));
    root.total = sums.whole;
    return root;
  }

  /** From the outermost calls of a method, so that recursion counts no sample twice. */
  static calleesOf(sums: Sums, method: number): CallNode {
    const tree = treeOf(sums, false, (of) => of.total);
    const calls = outermostNodes(sums.forest, (other) => other === method);
    return CallNode.root(
      tree,
      method,
      calls.filter((node) => tree.presence[node] > 0),
    );
  }

  /** From the innermost call in each stack, so that the callers within a recursion show. */
  static callersOf(sums: Sums, method: number): CallNode {
    const tree = treeOf(sums, true, (of) => innermostCalls(of, method));
    return CallNode.root(tree, method, presentNodes(tree));
  }

  private static root(tree: Tree, method: number, nodes: number[]): CallNode {
    const { sorted, groups } = groupByMethod(tree.forest, membersOf(tree, nodes));
    return new CallNode(tree, sorted, groups[0] ?? { method, start: 0, end: 0, kinds: [] });
  }

  private get members(): Members {
    const { nodes, origins, weights } = this.siblings;
    const { start, end } = this.group;
    return {
      nodes: nodes.subarray(start, end),
      origins: origins.subarray(start, end),
      weights: weights.subarray(start, end),
    };
  }

  /** The largest first. */
  get children(): CallNode[] {
    return (this.found ??= this.findChildren());
  }

  /** The part of the total that is in no child. */
  get self(): number {
    return this.children.reduce((rest, child) => rest - child.total, this.total);
  }

  /** Its total by other values, of which the tree's own must be zero only where those are. */
  totalIn(sums: Sums): number {
    if (this.method === ALL) return sums.whole;
    const weights = this.tree.weightsOf(sums);
    return this.members.origins.reduce((sum, origin) => sum + weights[origin], 0);
  }

  /** The calls that lead here or, going towards callers, those of the method where paths begin. */
  callsIn(calls: Sums): number {
    return this.members.origins.reduce((sum, origin) => sum + calls.self[origin], 0);
  }

  /** From the root's child to this. */
  get path(): CallNode[] {
    const path: CallNode[] = this.parent ? [this] : [];
    for (let node = this.parent; node?.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** As far along the methods as the tree goes. */
  follow(methods: number[]): CallNode {
    const path: CallNode[] = [this];
    for (const method of methods) {
      const next = path[path.length - 1].children.find((child) => child.method === method);
      if (!next) break;
      path.push(next);
    }
    return path[path.length - 1];
  }

  private findChildren(): CallNode[] {
    const { tree, members } = this;
    const { parent, end } = tree.forest;
    if (tree.towardsCallers) {
      const nodes = members.nodes.slice();
      for (let i = 0; i < nodes.length; i++) nodes[i] = parent[nodes[i]];
      return this.childrenFrom({ ...members, nodes });
    }
    const callees: number[] = [];
    for (const node of members.nodes) addSiblings(tree, node + 1, end[node], callees);
    return this.childrenFrom(membersOf(tree, callees));
  }

  private childrenFrom(members: Members): CallNode[] {
    const { sorted, groups } = groupByMethod(this.tree.forest, members);
    return groups
      .map((group) => new CallNode(this.tree, sorted, group, this))
      .sort((a, b) => b.total - a.total || a.method - b.method);
  }
}
