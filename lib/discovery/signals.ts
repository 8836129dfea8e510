/** What a candidate's score is made of, in words that the console can show. */
export const SIGNALS = {
  meaning: "How close the request is in meaning to the tool and its card",
  words: "The request's words in the name, description, parameters and card",
  title: "How much of the tool's name and summary the request says",
  intent: "Whether the tool does the kind of thing asked: look, create, change or delete",
  arguments: "Whether the request says what the tool can set or filter by, and what it needs",
  lookup: "A search tool, for a request that names something without its id",
  phrases: "The request is close to one of the card's phrases",
  notFor: "The request is close to something that the card says the tool is not for",
  useInstead: "Another matching tool's card points here",
  state: "Whether the given state meets the card's preconditions",
  exactName: "The request gives the tool's id or name",
  parts: "The tool fits one part of a request that has several",
} as const;

export type Signal = keyof typeof SIGNALS;

/** Each signal's share of a score. One that added nothing is left out. */
export type Signals = Partial<Record<Signal, number>>;
