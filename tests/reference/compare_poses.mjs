#!/usr/bin/env node
// Plays pairs of GLBs with the same nodes and clips in three.js. For each pair it prints the largest
// distance in metres between their vertices at rest, and between their vertices or nodes in a clip.
import fs from 'node:fs';
import { AnimationMixer, Box3, LoopOnce, Matrix4, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';

const MOMENTS = 100;

async function open(file) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  // Images need a browser.
  loader.register(() => ({ name: 'EXT_texture_webp', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
  const objects = [];
  scene.traverse((object) => objects.push(object));
  return { scene, animations, objects, mixer: new AnimationMixer(scene) };
}

function drawnVertices({ geometry }) {
  if (geometry.index) return [...new Set(geometry.index.array)];
  return Array.from({ length: geometry.attributes.position.count }, (_, i) => i);
}

/** For each drawn vertex of `mesh`, those of `other` that are stored at nearly the same place. */
function counterparts(mesh, other) {
  const stored = (object, i) => new Vector3().fromBufferAttribute(object.geometry.attributes.position, i);
  const box = new Box3().setFromBufferAttribute(mesh.geometry.attributes.position);
  const radius = box.getSize(new Vector3()).length() / 256;
  const among = drawnVertices(other).map((i) => [i, stored(other, i)]).sort((a, b) => a[1].x - b[1].x);
  let first = 0;
  return drawnVertices(mesh).map((i) => [i, stored(mesh, i)]).sort((a, b) => a[1].x - b[1].x).map(([i, at]) => {
    while (first < among.length && among[first][1].x < at.x - radius) first += 1;
    const found = [];
    for (let k = first; k < among.length && among[k][1].x <= at.x + radius; k += 1) {
      if (among[k][1].distanceTo(at) <= radius) found.push(among[k][0]);
    }
    return [i, found];
  });
}

/** A list of world positions for each instance. */
function posed(mesh) {
  const { position } = mesh.geometry.attributes;
  const own = Array.from({ length: position.count }, (_, i) => (mesh.isMesh
    ? mesh.getVertexPosition(i, new Vector3()) : new Vector3().fromBufferAttribute(position, i)));
  return Array.from({ length: mesh.isInstancedMesh ? mesh.count : 1 }, (_, instance) => {
    const matrix = new Matrix4();
    if (mesh.isInstancedMesh) mesh.getMatrixAt(instance, matrix);
    matrix.premultiply(mesh.matrixWorld);
    return own.map((vertex) => vertex.clone().applyMatrix4(matrix));
  });
}

function farthest(matches, from, to) {
  return matches.reduce((worst, [i, found]) => Math.max(
    worst, found.reduce((best, k) => Math.min(best, from[i].distanceTo(to[k])), Infinity)), 0);
}

async function compare(files) {
  const models = await Promise.all(files.map(open));
  const [a, b] = models;
  const outline = ({ objects, animations }) => JSON.stringify([
    objects.map((object) => [object.name, object.children.length, object.userData]),
    animations.map((clip) => [clip.name, clip.duration])]);
  if (outline(a) !== outline(b)) throw new Error(`${files}: the nodes, extras or clips differ`);

  const pairs = a.objects.map((x, i) => [x, b.objects[i]]);
  const meshes = pairs.filter(([x]) => x.geometry).map(([x, y]) => [x, y, counterparts(x, y), counterparts(y, x)]);
  const gap = () => {
    for (const { scene } of models) scene.updateMatrixWorld(true);
    const gaps = pairs.map(([x, y]) => x.getWorldPosition(new Vector3()).distanceTo(y.getWorldPosition(new Vector3())));
    for (const [x, y, forth, back] of meshes) {
      const others = posed(y);
      posed(x).forEach((own, i) => gaps.push(farthest(forth, own, others[i]), farthest(back, others[i], own)));
    }
    return gaps.reduce((worst, each) => Math.max(worst, each), 0);
  };

  const atRest = gap();
  let inClips = atRest;
  a.animations.forEach(({ duration }, clip) => {
    for (let i = 1; i <= MOMENTS / a.animations.length + 1; i += 1) {
      for (const { mixer, animations } of models) {
        mixer.stopAllAction().clipAction(animations[clip]).setLoop(LoopOnce).play();
        // The golden ratio spreads the moments evenly, and off the frames.
        mixer.setTime((i * 0.6180339887 % 1) * duration);
      }
      inClips = Math.max(inClips, gap());
    }
  });
  console.log(atRest, inClips);
}

const files = process.argv.slice(2);
if (files.length === 0 || files.length % 2 !== 0) {
  console.error('usage: compare_poses.mjs LOSSLESS.glb COMPRESSED.glb...');
  process.exit(2);
}
for (let i = 0; i < files.length; i += 2) await compare(files.slice(i, i + 2));
