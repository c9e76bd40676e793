#!/usr/bin/env node
// Runs the Khronos validator on .glb and .gltf files, or on all of them under folders.
// Prints each error, and exits with 1 if there is one. With --warnings, warnings count too.
// The validator does not look into EXT_meshopt_compression, so such a GLB is also judged unpacked.
'use strict';

const fs = require('fs');
const path = require('path');
const validator = require('gltf-validator');

const ERROR = 0;
const WARNING = 1;

function modelsAt(place) {
  if (!fs.statSync(place).isDirectory()) return [place];
  return fs.readdirSync(place, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || /\.(glb|gltf)$/i.test(entry.name))
    .map((entry) => path.join(place, entry.name))
    .sort()
    .flatMap(modelsAt);
}

const MESHOPT = 'EXT_meshopt_compression';

/** The same document as glTF with plain buffers, or null unless it is a GLB with the extension. */
async function unpacked(bytes) {
  if (bytes.toString('latin1', 0, 4) !== 'glTF') return null;
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const document = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
  if (!document.extensionsRequired?.includes(MESHOPT)) return null;

  const { MeshoptDecoder: decoder } = await import('meshoptimizer');
  await decoder.ready;
  const buffers = document.buffers.map(({ byteLength }) => Buffer.alloc(byteLength));
  bytes.copy(buffers[0], 0, jsonEnd + 8);
  const part = ({ buffer, byteOffset = 0, byteLength }) => buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
  for (const view of document.bufferViews) {
    const packed = view.extensions?.[MESHOPT];
    if (!packed) continue;
    decoder.decodeGltfBuffer(part(view), packed.count, packed.byteStride, part(packed), packed.mode, packed.filter);
    delete view.extensions;
  }
  document.buffers = buffers.map((buffer) => (
    { byteLength: buffer.length, uri: `data:application/octet-stream;base64,${buffer.toString('base64')}` }));
  return Buffer.from(JSON.stringify(document));
}

async function complaintsAbout(file, severity) {
  const readBeside = async (uri) =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const issuesOf = async (bytes) => (await validator.validateBytes(new Uint8Array(bytes), {
    externalResourceFunction: readBeside,
    maxIssues: 0,
  })).issues.messages;
  try {
    const bytes = fs.readFileSync(file);
    const issues = await issuesOf(bytes);
    const plain = issues.some((issue) => issue.severity === ERROR) ? null : await unpacked(bytes);
    return issues.concat(plain ? await issuesOf(plain) : [])
      .filter((issue) => issue.severity <= severity)
      .map((issue) => `${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
  } catch (error) {
    return [`cannot be validated: ${error}`];
  }
}

async function main(words) {
  const severity = words.includes('--warnings') ? WARNING : ERROR;
  const files = words.filter((word) => word !== '--warnings').flatMap(modelsAt);
  if (files.length === 0) {
    console.error('no models found\nusage: validate_gltf.js [--warnings] FILE|FOLDER...');
    return 2;
  }
  let failed = 0;
  for (const file of files) {
    const complaints = await complaintsAbout(file, severity);
    for (const complaint of complaints.slice(0, 5)) console.log(`${file}: ${complaint}`);
    if (complaints.length > 5) console.log(`${file}: and ${complaints.length - 5} more`);
    if (complaints.length > 0) failed += 1;
  }
  console.log(`${files.length - failed} of ${files.length} files are valid`);
  return failed === 0 ? 0 : 1;
}

main(process.argv.slice(2)).then((status) => { process.exitCode = status; });
