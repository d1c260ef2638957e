// Poses each GLB that is named, by three.js's own loader, mixer and skinning, and prints what it saw as JSON:
// the box of each clip over many instants, and for some random poses the box and each node's matrix.
import { readFileSync } from "node:fs";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const INSTANTS = 1500;
const random = (low, high) => low + (high - low) * THREE.MathUtils.seededRandom();

function boxOf(scene) {
  scene.updateMatrixWorld(true);
  return new THREE.Box3().setFromObject(scene, true);
}

function clipBox(scene, clip) {
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(clip).play();
  action.paused = true;
  const keys = clip.tracks.flatMap((track) => [...track.times].flatMap((time) => [time - 1e-6, time]));
  const box = new THREE.Box3();
  for (const time of [...keys, ...Array.from({ length: INSTANTS }, (_, n) => (clip.duration * n) / INSTANTS)]) {
    action.time = time;
    mixer.update(0);
    box.union(boxOf(scene));
  }
  action.stop();
  return { name: clip.name, seconds: clip.duration, box: [...box.min, ...box.max] };
}

function randomPose(scene) {
  const nodes = [];
  scene.traverse((node) => node !== scene && nodes.push(node));
  for (const node of nodes) {
    node.position.set(random(-2, 2), random(-2, 2), random(-2, 2));
    node.rotation.set(random(-4, 4), random(-4, 4), random(-4, 4));
    node.scale.set(random(0.3, 2), random(0.3, 2), random(0.3, 2));
    node.morphTargetInfluences?.forEach((_, index, weights) => (weights[index] = Math.round(random(0, 2)) / 2));
  }
  const box = boxOf(scene);
  const matrices = Object.fromEntries(nodes.map((node) => [node.name, node.matrixWorld.toArray()]));
  return { box: [...box.min, ...box.max], matrices };
}

const seen = [];
for (const path of process.argv.slice(2)) {
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const clips = animations.map((clip) => clipBox(scene, clip));
  seen.push({ clips, poses: Array.from({ length: 20 }, () => randomPose(scene)) });
}
console.log(JSON.stringify(seen));
