export function hasSection(name: string): boolean {
  return document.getElementById(name) !== null;
}

function unpack(name: string): Response {
  const element = document.getElementById(name);
  if (element === null) throw new Error(`it has no section "${name}"`);
  const text = atob(element.textContent ?? "");
  element.remove();
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip")));
}

export async function readJson<T>(name: string): Promise<T> {
  return (await unpack(name).json()) as T;
}

export async function readVarints(name: string): Promise<Varints> {
  return new Varints(new Uint8Array(await unpack(name).arrayBuffer()));
}

type Column = Uint8Array | Int32Array | Float64Array;

/** Unsigned numbers of 7 bits a byte, the lowest first. */
export class Varints {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    let byte = this.bytes[this.position++];
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.bytes[this.position++];
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  fill<Filled extends Column>(column: Filled): Filled {
    for (let i = 0; i < column.length; i++) column[i] = this.next();
    return column;
  }

  /** Each run is a value, and how often it repeats. The column starts as zeros. */
  fillRuns<Filled extends Column>(column: Filled): Filled {
    for (let start = 0; start < column.length; ) {
      const value = this.next();
      const end = start + 1 + this.next();
      if (value !== 0) column.fill(value, start, end);
      start = end;
    }
    return column;
  }
}
