import compile from "watr/compile";
import { withRoomFor } from "./typed-arrays";
import { lengthOf, type Vector } from "./vector";

const LANES = 16;
const PAGE = 65_536;

/**
 * Replaces each row number in `$list` with that row's dot product with the query. Rows are 8-bit,
 * the query is 16-bit, and the sums are integers, so a score never depends on a row's position.
 */
const DOT_PRODUCTS = `
(module
  (memory (export "memory") 1)
  (func (export "dotProducts") (param $list i32) (param $listEnd i32) (param $query i32) (param $width i32)
    (local $row i32) (local $rowEnd i32) (local $at i32) (local $sum v128)
    (loop $rows
      (local.set $row (i32.mul (i32.load (local.get $list)) (local.get $width)))
      (local.set $rowEnd (i32.add (local.get $row) (local.get $width)))
      (local.set $at (local.get $query))
      (local.set $sum (v128.const i32x4 0 0 0 0))
      (loop $lanes
        (local.set $sum (i32x4.add (local.get $sum) (i32x4.add
          (i32x4.dot_i16x8_s (v128.load8x8_s (local.get $row)) (v128.load (local.get $at)))
          (i32x4.dot_i16x8_s (v128.load8x8_s offset=8 (local.get $row)) (v128.load offset=16 (local.get $at))))))
        (local.set $at (i32.add (local.get $at) (i32.const 32)))
        (br_if $lanes (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 16))) (local.get $rowEnd))))
      (i32.store (local.get $list) (i32.add
        (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
        (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))
      (br_if $rows (i32.lt_u (local.tee $list (i32.add (local.get $list) (i32.const 4))) (local.get $listEnd))))))`;

interface Kernel {
  memory: WebAssembly.Memory;
  dotProducts(list: number, listEnd: number, query: number, width: number): void;
}

/** One vector a slot, side by side in WebAssembly memory. The space after them is scratch. */
export interface VectorTable {
  kernel: Kernel;
  /** Bytes a row, set by the first vector. */
  width: number;
  rows: number;
  /** Zero for a slot without a vector. */
  inverseLengths: Float32Array;
}

let compiled: WebAssembly.Module | undefined;

export function createVectorTable(): VectorTable {
  compiled ??= new WebAssembly.Module(compile(DOT_PRODUCTS));
  const { exports } = new WebAssembly.Instance(compiled);
  return {
    kernel: exports as unknown as Kernel,
    width: 0,
    rows: 0,
    inverseLengths: new Float32Array(0),
  };
}

function bufferOfAtLeast({ memory }: Kernel, bytes: number): ArrayBuffer {
  const missing = bytes - memory.buffer.byteLength;
  // Each growth makes V8 consider a full collection, so grow seldom.
  if (missing > 0) memory.grow(Math.ceil((missing + bytes / 2) / PAGE));
  return memory.buffer;
}

export function setVector(table: VectorTable, slot: number, vector: Vector): void {
  table.width ||= Math.ceil(vector.length / LANES) * LANES;
  table.rows = Math.max(table.rows, slot + 1);
  const buffer = bufferOfAtLeast(table.kernel, table.rows * table.width);
  new Int8Array(buffer, slot * table.width, table.width).fill(0).set(vector);
  table.inverseLengths = withRoomFor(table.inverseLengths, table.rows);
  table.inverseLengths[slot] = 1 / lengthOf(vector);
}

/** A copy, as long as the table is wide. */
export function vectorAt({ kernel, width }: VectorTable, slot: number): Vector {
  return new Int8Array(kernel.memory.buffer, slot * width, width).slice();
}

export function clearVector(table: VectorTable, slot: number): void {
  if (slot < table.rows) table.inverseLengths[slot] = 0;
}

export function hasVector(table: VectorTable, slot: number): boolean {
  return Boolean(table.inverseLengths[slot]);
}

/** The cosine of the query with each of `slots`, by slot; zero where there is no vector. */
export function cosines(
  table: VectorTable,
  query: Vector,
  slots: Uint32Array,
  slotCount: number,
): Float32Array {
  const bySlot = new Float32Array(slotCount);
  if (slots.length === 0 || table.rows === 0) return bySlot;
  const { kernel, width, inverseLengths } = table;
  const queryAt = Math.max(slotCount, table.rows) * width;
  const listAt = queryAt + width * 2;
  const buffer = bufferOfAtLeast(kernel, listAt + slots.byteLength);
  new Int16Array(buffer, queryAt, width).fill(0).set(query);
  const list = new Int32Array(buffer, listAt, slots.length);
  list.set(slots);
  kernel.dotProducts(listAt, listAt + slots.byteLength, queryAt, width);
  const scale = 1 / lengthOf(query);
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    bySlot[slot] = (list[at] ?? 0) * (inverseLengths[slot] ?? 0) * scale;
  }
  return bySlot;
}
