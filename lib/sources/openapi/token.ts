/** Whether text can be an HTTP method, or the name of a header or a cookie. */
export function isToken(text: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(text);
}
