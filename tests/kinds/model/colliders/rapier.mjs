// Plays sidecars' colliders in Rapier. Reads {scene, ...its arguments} as JSON, and prints the scene's result.
import { readFileSync } from "node:fs";
import RAPIER from "@dimforge/rapier3d-compat";

const vector = ([x, y, z]) => ({ x, y, z });
const list = ({ x, y, z }) => [x, y, z];
const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 };

function describe(collider) {
  const { ColliderDesc } = RAPIER;
  switch (collider.type) {
    case "box": {
      const [x, y, z, w] = collider.rotation;
      return ColliderDesc.cuboid(...collider.half_extents).setTranslation(...collider.center).setRotation({ x, y, z, w });
    }
    case "sphere":
      return ColliderDesc.ball(collider.radius).setTranslation(...collider.center);
    case "capsule": {
      const [a, b] = collider.a[1] <= collider.b[1] ? [collider.a, collider.b] : [collider.b, collider.a];
      const [x, y, z] = b.map((end, axis) => end - a[axis]);
      const length = Math.hypot(x, y, z);
      const norm = Math.hypot(z, x, length + y); // of the turn from Y to the capsule's axis
      return ColliderDesc.capsule(length / 2, collider.radius)
        .setTranslation(...b.map((end, axis) => (end + a[axis]) / 2))
        .setRotation(norm ? { x: z / norm, y: 0, z: -x / norm, w: (length + y) / norm } : { x: 0, y: 0, z: 0, w: 1 });
    }
    case "hull":
      return ColliderDesc.convexHull(new Float32Array(collider.vertices.flat()));
    case "mesh":
      return ColliderDesc.trimesh(new Float32Array(collider.vertices.flat()), new Uint32Array(collider.triangles.flat()));
  }
}

function worldOf(level) {
  const world = new RAPIER.World(vector([0, -9.81, 0]));
  for (const collider of level) world.createCollider(describe(collider));
  world.step();
  return world;
}

const scenes = {
  // Where a character that walks along +Z from `start` for eight seconds ends up.
  walk({ level, character, start }) {
    const world = worldOf(level);
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(...start));
    const capsule = world.createCollider(describe(character), body);
    const controller = world.createCharacterController(0.01);
    controller.enableAutostep(0.3, 0.1, false);
    for (let step = 0; step < 480; step++) {
      controller.computeColliderMovement(capsule, vector([0, controller.computedGrounded() ? -0.001 : -0.05, 0.03]));
      const [at, move] = [list(body.translation()), list(controller.computedMovement())];
      body.setNextKinematicTranslation(vector(at.map((value, axis) => value + move[axis])));
      world.step();
    }
    return list(body.translation());
  },

  // Where a capsule's feet come to rest at each [x, z] of `route`, as it walks there at 2 m/s from the one before.
  follow({ level, route }) {
    const world = worldOf(level);
    const start = [route[0][0], 0.95, route[0][1]];
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(...start));
    const capsule = world.createCollider(RAPIER.ColliderDesc.capsule(0.6, 0.3), body);
    const controller = world.createCharacterController(0.01);
    controller.enableAutostep(0.55, 0.1, false);
    controller.enableSnapToGround(0.1);
    const move = (wanted) => {
      controller.computeColliderMovement(capsule, vector(wanted));
      const [at, moved] = [list(body.translation()), list(controller.computedMovement())];
      body.setNextKinematicTranslation(vector(at.map((value, axis) => value + moved[axis])));
      world.step();
    };
    return route.slice(1).map(([toX, toZ]) => {
      for (let step = 0; step < 600; step++) {
        const { x, z } = body.translation();
        const share = Math.min(1, 1 / 30 / Math.hypot(toX - x, toZ - z));
        move([(toX - x) * share, controller.computedGrounded() ? -0.001 : -0.05, (toZ - z) * share]);
        if (share === 1 && controller.computedGrounded()) break;
      }
      for (let step = 0; step < 20; step++) move([0, -0.05, 0]);
      const { x, y, z } = body.translation();
      return [x, y - 0.9, z];
    });
  },

  // For each prop, dropped at `start`: whether it is asleep within ten seconds, its height, and its own up's y.
  drop({ level, props, start }) {
    return props.map((colliders) => {
      const world = worldOf(level);
      const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(...start));
      for (const collider of colliders) world.createCollider(describe(collider), body);
      for (let step = 0; step < 600 && !body.isSleeping(); step++) world.step();
      const { x, z } = body.rotation();
      return { asleep: body.isSleeping(), height: body.translation().y, up: 1 - 2 * (x * x + z * z) };
    });
  },

  // Of the points on the floor where the art has room for a player, how many there are, and how many are in a collider.
  stand({ level, art, floor }) {
    const player = new RAPIER.Capsule(0.4, 0.3);
    const isBlocked = (world, [x, y, z]) => world.intersectionWithShape({ x, y: y + 1, z }, UPRIGHT, player) !== null;
    const [drawn, solid] = [worldOf([art]), worldOf(level)];
    const spots = floor.filter((point) => !isBlocked(drawn, point));
    return { spots: spots.length, buried: spots.filter((point) => isBlocked(solid, point)).length };
  },
};

await RAPIER.init();
const request = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(scenes[request.scene](request)));
