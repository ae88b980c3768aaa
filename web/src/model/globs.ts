/** As the tool's: it matches the whole text, `*` any characters and `?` one. */
function matchesGlob(glob: string[], name: string): boolean {
  const text = [...name];
  // Only the latest star is ever retried, so no glob takes long.
  let [g, t, afterStar, starEnd] = [0, 0, 0, 0];
  while (t < text.length) {
    if (glob[g] === "*") [afterStar, starEnd] = [++g, t];
    else if (glob[g] === "?" || glob[g] === text[t]) [g, t] = [g + 1, t + 1];
    else if (afterStar > 0) [g, t] = [afterStar, ++starEnd];
    else return false;
  }
  return glob.slice(g).every((character) => character === "*");
}

/**
 * By method. A glob for a name without its parameters matches all the overloads. One without
 * wildcards may also leave out the package.
 */
export function methodsMatching(globs: string[], methods: string[]): boolean[] {
  const patterns = globs.map((glob) => [...glob]);
  const matches = (name: string): boolean => patterns.some((glob) => matchesGlob(glob, name));
  return methods.map((name) => {
    const bare = /^(.*\..*[^ ])\([^(]*\)$/s.exec(name)?.[1];
    const short = (bare ?? name).split(".").slice(-2).join(".");
    return matches(name) || (bare !== undefined && matches(bare)) || globs.includes(short);
  });
}
