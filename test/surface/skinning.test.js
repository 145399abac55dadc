import { readFileSync } from "node:fs";
import fc from "fast-check";
import { createRig, posedMesh } from "rigstream";
import { loadRig } from "rigstream/node";
import { Matrix3, Matrix4, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { expectNear, radians, record } from "../support/checks.js";
import { data, describeWithData } from "../support/files.js";
import { gap, isClosed, pointsOf } from "../support/meshes.js";
import { anyRotation, anyVector } from "../support/rigs.js";
import { loadWithThree } from "../support/three-gltf.js";

const IDENTITY = new Matrix4().elements;

/** Joints j0, j1 and so on at the origin, and one primitive skinned to them. */
function skinned(jointCount, primitive, extras) {
  const joints = Array.from({ length: jointCount }, (_, i) => `j${i}`);
  return createRig({
    nodes: [...joints.map((name) => ({ name })), { name: "skin", mesh: 0, skin: 0, position: [9, 9, 9] }],
    meshes: [{ primitives: [{ mode: "points", ...primitive }] }],
    skins: [{ joints, inverseBindMatrices: joints.flatMap(() => IDENTITY) }],
    ...extras,
  });
}
const posed = (rig, skinning) => posedMesh(rig, "skin", { skinning }).value.primitives[0];

describe("blending", () => {
  test("a linear blend takes any number of weights, and normals take the inverse transpose", () => {
    const joint = fc.record({
      position: anyVector(3),
      rotation: anyRotation,
      scale: fc.tuple(...[1, 2, 3].map(() => fc.integer({ min: 1, max: 3 }))),
      weight: fc.integer({ min: 1, max: 9 }),
    });
    fc.assert(
      fc.property(fc.array(joint, { minLength: 1, maxLength: 9 }), anyVector(2), (joints, point) => {
        const rig = skinned(joints.length, {
          positions: point,
          normals: [0.6, 0, 0.8],
          joints: [...joints.keys()],
          weights: joints.map(({ weight }) => weight),
        });
        joints.forEach(({ position, rotation, scale }, i) => rig.node(`j${i}`).set({ position, rotation, scale }));
        const total = joints.reduce((sum, { weight }) => sum + weight, 0);
        const blend = new Matrix4().fromArray(
          IDENTITY.map((_, at) =>
            joints.reduce((sum, { weight }, i) => sum + (rig.nodes[i].value.matrix[at] * weight) / total, 0),
          ),
        );
        fc.pre(Math.abs(blend.determinant()) > 0.01);
        expectNear(posed(rig).positions, new Vector3(...point).applyMatrix4(blend), 1e-5);
        expectNear(
          posed(rig).normals,
          new Vector3(0.6, 0, 0.8).applyNormalMatrix(new Matrix3().getNormalMatrix(blend)),
          1e-4,
        );
      }),
    );
  });

  test.each([60, 170, -170, 200])(
    "halfway through a screw of %d°, dual quaternions keep the radius that a linear blend loses",
    (angle) => {
      const rig = skinned(2, { positions: [0, 2, 0], normals: [0, 1, 0], joints: [0, 1], weights: [0.5, 0.5] });
      rig.node("j1").set({ rotation: { axis: [1, 0, 0], angle }, position: [4, 0, 0] });
      const half = radians((angle > 180 ? angle - 360 : angle) / 2);
      const { positions, normals } = posed(rig, "dual-quaternion");
      expectNear(
        [positions, normals],
        [
          [2, 2 * Math.cos(half), 2 * Math.sin(half)],
          [0, Math.cos(half), Math.sin(half)],
        ],
        1e-6,
      );
      expectNear(Math.hypot(...posed(rig).positions.slice(1)), 2 * Math.cos(half), 1e-6);
    },
  );

  test("dual quaternions turn about the joint, wherever it is, and carry scale and mirrors", () => {
    const rig = skinned(2, { positions: [5, 0, 0], joints: [0, 1], weights: [1, 1] });
    // A quarter turn about (3, 0, 0).
    rig.node("j1").set({ rotation: 90, position: [3, -3, 0] });
    expectNear(posed(rig, "dual-quaternion").positions, [3 + Math.SQRT2, Math.SQRT2, 0], 1e-6);
    fc.assert(
      fc.property(anyRotation, anyVector(3), anyVector(3), (rotation, position, scale) => {
        for (const joint of ["j0", "j1"]) rig.node(joint).set({ rotation, position, scale });
        expectNear(posed(rig, "dual-quaternion").positions, rig.node("j0").toWorld([5, 0, 0]), 1e-5);
      }),
    );
  });

  test("morph targets act before the skin, on normals too", () => {
    const targets = [{ positions: [0, 2, 0], normals: [-2, 2, 0] }];
    const clips = [{ name: "grow", tracks: [{ node: "skin", property: "weights", times: [0, 2], values: [0, 1] }] }];
    const rig = skinned(1, { positions: [1, 0, 0], normals: [1, 0, 0], joints: [0], weights: [1], targets }, { clips });
    rig.node("j0").set({ rotation: 90 });
    rig.time.set(1);
    expectNear(
      [posed(rig).positions, posed(rig).normals],
      [
        [-1, 1, 0],
        [-1, 0, 0],
      ],
      1e-6,
    );
  });

  test("only the vertices of a joint that moved are skinned again", () => {
    const rig = skinned(3, {
      positions: [1, 0, 0, 2, 0, 0, 3, 0, 0],
      joints: [0, 0, 0, 1, 1, 1],
      weights: [1, 0, 0.5, 0.5, 1, 0],
    });
    const mesh = posedMesh(rig, "skin");
    const seen = record(mesh);
    rig.node("j1").set({ position: [0, 2, 0] });
    rig.node("j2").set({ position: [0, 2, 0] });
    rig.node("skin").set({ position: [0, 0, 0] });
    expect(mesh.work.vertices).toBe(3 + 2);
    expectNear(
      seen.map(({ primitives }) => primitives[0].positions),
      [
        [1, 0, 0, 2, 0, 0, 3, 0, 0],
        [1, 0, 0, 2, 1, 0, 3, 2, 0],
      ],
    );
    expect(() => posedMesh(rig, "j0")).toThrow('node "j0" has no mesh');
  });
});

describe("subdivision", () => {
  const subdivide = (positions, indices, scheme, steps = 1, mode) =>
    posed(
      createRig({
        nodes: [{ name: "skin", mesh: 0 }],
        meshes: [{ primitives: [{ positions, indices, normals: positions, subdivision: { scheme, steps, mode } }] }],
      }),
    );
  const OCTAHEDRON = [
    [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1],
    [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5],
  ];
  const TETRAHEDRON = [
    [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1],
    [0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2],
  ];

  /** A parallelogram of equilateral triangles, with a height at each point. */
  function sheet(size, height) {
    const cells = Array.from({ length: size * size }, (_, i) => [i % size, Math.floor(i / size)]);
    const place = ([column, row]) => [column + row / 2, (row * Math.sqrt(3)) / 2];
    return [
      cells.flatMap((cell) => [...place(cell), height(...place(cell))]),
      cells.flatMap(([column, row], i) =>
        column < size - 1 && row < size - 1 ? [i, i + 1, i + size, i + 1, i + size + 1, i + size] : [],
      ),
    ];
  }

  test.each([
    // Loop's β for valence 4 is 31/256, and an edge's third corners cancel.
    ["loop", OCTAHEDRON, [1 - 31 / 64, 0, 0], [3 / 8, 3 / 8, 0]],
    // Valence 3 has β = 3/16, and the other three corners sum to minus the first.
    ["loop", TETRAHEDRON, [1 / 4, 1 / 4, 1 / 4], [1 / 2, 0, 0]],
    // From each end: 3/4 of it, 3/8 of the other, and −1/8 of the one opposite that.
    ["butterfly", OCTAHEDRON, [1, 0, 0], [5 / 8, 5 / 8, 0]],
    // 3/4, 5/12, and −1/12 twice.
    ["butterfly", TETRAHEDRON, [1, 1, 1], [4 / 3, 0, 0]],
  ])("%s on a regular solid gives the published weights (%#)", (scheme, [positions, indices], vertex, edge) => {
    const points = pointsOf(subdivide(positions, indices, scheme).positions);
    expectNear([points[0], points[positions.length / 3]], [vertex, edge], 1e-6);
  });

  test.each(["loop", "butterfly"])("%s keeps a solid closed, with normals that point out", (scheme) => {
    const fine = subdivide(...OCTAHEDRON, scheme, 3);
    expect([isClosed(fine), fine.indices.length / 3, fine.positions.length / 3]).toEqual([true, 8 * 64, 258]);
    pointsOf(fine.positions).forEach((point, i) =>
      expect(new Vector3(...point).angleTo(new Vector3().fromArray(fine.normals, 3 * i))).toBeLessThan(0.35),
    );
    expect(subdivide(...OCTAHEDRON, scheme, 1, "lines").indices).toHaveLength(2 * 48);
  });

  test("the butterfly is exact for a cubic inside a regular sheet and along its boundary, and stays level beside it", () => {
    const cubic = (x, y) => (x ** 3 - 2 * x * y * y + y * y) / 50;
    const points = pointsOf(subdivide(...sheet(8, cubic), "butterfly").positions).map(([x, y, z]) => ({
      x,
      y,
      z,
      row: (2 * y) / Math.sqrt(3),
      column: x - y / Math.sqrt(3),
    }));
    const within = (value, margin) => value > margin - 1e-4 && value < 7 - margin + 1e-4;
    const exact = points.filter(({ row, column }) => within(column, 2) && (within(row, 2) || Math.abs(row) < 1e-6));
    expect(exact).toHaveLength(7 * 7 + 7);
    for (const { x, y, z } of exact) expectNear(z, cubic(x, y), 1e-5);
    const beside = points.filter(({ row, column }) => within(column, 2) && row > 0.1 && row < 0.9);
    expectNear(
      beside.map(({ row, column }) => [row, 2 * column - Math.round(2 * column)]),
      Array(7).fill([0.5, 0]),
      1e-5,
    );
  });

  test("Loop's boundary is the cubic B-spline of the boundary alone", () => {
    const points = pointsOf(subdivide(...sheet(5, (x, y) => (y === 0 ? Number(x === 2) : 7)), "loop").positions);
    const edge = points.filter(([x, y]) => y === 0 && x >= 1 && x <= 3).sort((a, b) => a[0] - b[0]);
    expectNear(
      edge.map(([, , z]) => z),
      [1 / 8, 1 / 2, 3 / 4, 1 / 2, 1 / 8],
      1e-6,
    );
  });

  test("any soup of triangles subdivides, and moves with a shift of its control mesh", () => {
    const triangle = fc.tuple(...[0, 1, 2].map(() => fc.nat(5)));
    fc.assert(
      fc.property(
        fc.array(triangle, { minLength: 1, maxLength: 12 }),
        fc.constantFrom("loop", "butterfly"),
        (triangles, scheme) => {
          const [here, there] = [0, 1].map(
            (shift) =>
              subdivide(
                OCTAHEDRON[0].map((value) => value + shift),
                triangles.flat(),
                scheme,
                2,
              ).positions,
          );
          expectNear(
            there,
            here.map((value) => value + 1),
            1e-5,
          );
        },
      ),
    );
  });
});

describeWithData("real files", () => {
  test.each(["Fox.glb", "cesium_man.gltf", "rigged_simple.gltf", "AnimatedMorphCube.gltf"])(
    "%s has three.js's vertices in every clip",
    async (file) => {
      const rig = await loadRig(data(`gltf/${file}`));
      const { objects, animations, pose } = await loadWithThree(readFileSync(data(`gltf/${file}`)), {
        "AnimatedMorphCube.bin": readFileSync(data("gltf/AnimatedMorphCube.bin")),
      });
      const [[index, theirs]] = [...objects].filter(([, object]) => object.isMesh);
      const ours = posedMesh(rig, `#${index}`);
      rig.clips.forEach(({ name, duration }, clip) => {
        for (const time of [0, 0.31, 0.77].map((fraction) => fraction * duration)) {
          rig.batch(() => (rig.clip.set(name), rig.time.set(time)));
          pose(animations[clip], time);
          const points = pointsOf(ours.buffers().primitives[0].positions);
          const expected = points.map((_, i) =>
            theirs.getVertexPosition(i, new Vector3()).applyMatrix4(theirs.matrixWorld).toArray(),
          );
          expect(points).toHaveLength(theirs.geometry.attributes.position.count);
          expect(Math.max(...points.map((point, i) => gap(point, expected[i])))).toBeLessThan(
            1e-5 * Math.max(...expected.map((point) => gap(point, expected[0]))),
          );
        }
      });
    },
  );
});
