/** Of two vectors of length 1, this is their cosine. */
export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** Scales it, in place, to length 1. */
export function normalise(vector: Float32Array): Float32Array {
  const scale = 1 / Math.sqrt(dot(vector, vector));
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] as number) * scale;
  return vector;
}

export const toBytes = ({ buffer, byteOffset, byteLength }: Float32Array) =>
  Buffer.from(buffer, byteOffset, byteLength);

export function fromBytes(bytes: Uint8Array): Float32Array {
  const { buffer, byteOffset, length } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Float32Array(buffer, byteOffset, length / 4);
}

/** Each vector is scaled to use all 8 bits. A cosine does not change with scale. */
export function quantise(vector: Float32Array, bytes: Int8Array = new Int8Array(vector.length)): Int8Array {
  let largest = 0;
  for (let at = 0; at < vector.length; at++) {
    const size = Math.abs(vector[at] as number);
    if (size > largest) largest = size;
  }
  const scale = 127 / largest;
  for (let at = 0; at < vector.length; at++) bytes[at] = Math.floor((vector[at] as number) * scale + 0.5);
  return bytes;
}
