import type { Bytes, Doubles, Floats, Uints } from "../scene";

export function bytes(base64: Bytes): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const decoded = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) decoded[index] = text.charCodeAt(index);
  return decoded;
}

export const floats = (base64: Floats) => new Float32Array(bytes(base64).buffer);
export const doubles = (base64: Doubles) => new Float64Array(bytes(base64).buffer);
export const uints = (base64: Uints) => new Uint32Array(bytes(base64).buffer);

/** For an index that is known to be in range. */
export function at(numbers: ArrayLike<number>, index: number): number {
  return numbers[index] ?? 0;
}
