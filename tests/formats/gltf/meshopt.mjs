// Prints cases for meshopt_test.cpp: data that npm's meshoptimizer has encoded, and what it decodes
// that to. A line holds the mode, filter, count and stride, and both in hexadecimal.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(new URL("../../reference/package.json", import.meta.url));
const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await import(
  pathToFileURL(require.resolve("meshoptimizer")));
await Promise.all([encoder.ready, decoder.ready]);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const below = (end) => Math.floor(random() * end);
const filled = (Type, length, value) => Type.from({ length }, (_, i) => value(i));
const bytesOf = (array) => new Uint8Array(array.buffer);
const hex = (bytes) => Buffer.from(bytes).toString("hex");

function print(mode, filter, count, stride, encoded) {
  const decoded = new Uint8Array(count * stride);
  decoder.decodeGltfBuffer(decoded, count, stride, encoded, mode, filter);
  console.log(mode, filter, count, stride, hex(encoded), hex(decoded));
}

function attributes(array, stride, filter = "NONE", versions = [0, 1]) {
  const count = array.byteLength / stride;
  for (const version of versions) {
    const encoded = encoder.encodeVertexBufferLevel(bytesOf(array), count, stride, 3, version);
    print("ATTRIBUTES", filter, count, stride, encoded);
  }
}

// Each kind of word favours another width of delta, or another mode of its channel.
const words = [
  (i) => i * 0x01010101 + (below(9) === 0 ? below(200) : 0),
  () => below(2 ** 32),
  (i) => (i * 300 + below(40)) * 0x10001,
  () => 7,
  () => 0x40000000 ^ (below(64) << 13),
  (i) => (i % 48 < 16 ? 0 : below(2 ** (i >> 4 & 7))) + (below(12) === 0 ? 0x100 : 0),
  () => 0x12345678 ^ (below(128) << 5),
];
for (const [count, stride] of [[1, 4], [15, 8], [16, 12], [17, 28], [600, 28], [300, 64], [70, 256]]) {
  const width = stride / 4;
  const word = (i) => words[(i % width) % words.length](Math.floor(i / width));
  attributes(filled(Uint32Array, count * width, word), stride);
}

const count = 203;
const signed = filled(Float32Array, count * 4, () => random() * 2 - 1);
const unit = (size) => signed.map((value, i) =>
  i % 4 < size ? value / Math.hypot(...signed.subarray(i & ~3, (i & ~3) + size)) : value);
for (const [stride, bits] of [[4, 4], [4, 8], [8, 10], [8, 16]]) {
  attributes(encoder.encodeFilterOct(unit(3), count, stride, bits), stride, "OCTAHEDRAL", [1]);
  attributes(encoder.encodeFilterColor(signed.map(Math.abs), count, stride, bits), stride, "COLOR", [1]);
  attributes(encoder.encodeFilterQuat(unit(4), count, 8, bits), 8, "QUATERNION", [1]);
  const wide = filled(Float32Array, count * 3, (i) => signed[i] * 10 ** (i % 21 - 10));
  attributes(encoder.encodeFilterExp(wide, count, 12, bits + 8), 12, "EXPONENTIAL", [1]);
}

const grid = [];
for (let v = 0; v < 300; ++v) {
  if (v % 20 !== 19) grid.push(v, v + 1, v + 20, v + 20, v + 1, v + 21);
}
const ordered = Uint32Array.from(grid);
encoder.reorderMesh(ordered, true, false);
const soup = (end) => Array.from({ length: 600 }, () => below(end));
for (const list of [grid, [...ordered, ...ordered], soup(20), soup(60000), soup(2 ** 29)]) {
  for (const Type of [Uint16Array, Uint32Array]) {
    for (const mode of ["TRIANGLES", "INDICES"]) {
      const stride = Type.BYTES_PER_ELEMENT;
      const encoded = encoder.encodeGltfBuffer(bytesOf(Type.from(list)), list.length, stride, mode);
      print(mode, "NONE", list.length, stride, encoded);
    }
  }
}
