/** Tests texts against `pattern`, where `*` stands for any run of characters. Linear in time. */
export function globMatcher(pattern: string): (text: string) => boolean {
  const [head = "", ...rest] = pattern.split("*");
  const tail = rest.pop();
  if (tail === undefined) return (text) => pattern === text;
  return (text) => {
    if (!text.startsWith(head)) return false;
    let at = head.length;
    for (const part of rest) {
      const found = text.indexOf(part, at);
      if (found < 0) return false;
      at = found + part.length;
    }
    return text.length - tail.length >= at && text.endsWith(tail);
  };
}

export function matchesGlob(pattern: string, text: string): boolean {
  return globMatcher(pattern)(text);
}
