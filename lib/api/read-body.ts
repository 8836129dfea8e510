import { Failure } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import {
  checkValue,
  invalid,
  MAX_DEPTH,
  MAX_DOCUMENT_DEPTH,
} from "@/lib/platform/reading/check-value";
import { decodeText } from "@/lib/platform/text";

export interface BodyLimits {
  bytes: number;
  depth: number;
}

const MIB = 1024 * 1024;
export const BODY_LIMITS: BodyLimits = { bytes: 4 * MIB, depth: MAX_DEPTH };
export const LARGE_BODY_LIMITS: BodyLimits = { bytes: 100 * MIB, depth: MAX_DOCUMENT_DEPTH };

function refuseIfOver(size: number, limit: number): void {
  if (size <= limit) return;
  const most = limit < MIB ? `${limit / 1024} KiB` : `${limit / MIB} MiB`;
  const message = `The body is over this route's limit of ${most}.`;
  throw new Failure("payload_too_large", message, { details: { limit } });
}

async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  refuseIfOver(Number(declared), maxBytes);
  // The HTTP server holds a body to its declared length, and counting it would cost a web stream.
  if (declared) return new Uint8Array(await request.arrayBuffer());
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    size += read.value.length;
    refuseIfOver(size, maxBytes);
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}

export async function readText(request: Request, maxBytes: number): Promise<string> {
  const text = decodeText(await readBytes(request, maxBytes));
  if (text === undefined) throw invalid([], "is not UTF-8. Encode it as UTF-8 and send it again");
  return text;
}

/** An empty body counts as `{}`. */
export function parseBody(text: string, limits: BodyLimits): unknown {
  let value: unknown;
  try {
    value = text ? parseJson(text) : {};
  } catch (error) {
    const position = /position \d+/.exec(String(error))?.[0];
    throw invalid([], `is not valid JSON${position ? ` (at ${position})` : ""}`);
  }
  checkValue(value, limits.depth);
  return value;
}
