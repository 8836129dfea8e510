/**
 * OWASP's scrypt setting for 32 MiB. A stored hash names its own, so these can rise later. No
 * setting lowers them: the tests' bundler replaces this file instead.
 */
export const COST = { N: 2 ** 15, r: 8, p: 3 };
