/** A media type in lower case, without its parameters. */
export function essenceOf(mediaType: string): string {
  return (mediaType.split(";", 1)[0] ?? "").trim().toLowerCase();
}

export function isJsonType(mediaType: string): boolean {
  return /[/+]json$/.test(essenceOf(mediaType));
}

export function isTextType(mediaType: string): boolean {
  return /^text\/|[/+-](xml|ya?ml|json(-[\d.]+)?|jsonl|ndjson|javascript|graphql|csv|sql|toml|urlencoded)$/.test(
    essenceOf(mediaType),
  );
}

/** JSON values one after another: JSON Lines, NDJSON and RFC 7464. */
export function isJsonSequenceType(mediaType: string): boolean {
  return /[/+-](jsonl|jsonlines|ndjson|json-seq)$/.test(essenceOf(mediaType));
}

/** Known to be bytes, whatever a charset beside it says. A type can be neither this nor text. */
export function isBinaryType(mediaType: string): boolean {
  const known =
    /^(image|audio|video|font|model)\/|octet-stream|download|binary|pdf|zip|compress|[/-]tar$|msword|ms-|officedocument|opendocument|proto|msgpack|cbor|avro|parquet|wasm/;
  return known.test(essenceOf(mediaType)) && !isTextType(mediaType);
}

export function charsetOf(mediaType: string): string | undefined {
  return /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(mediaType)?.[1];
}
