// Usage: host-wasm | node compare.mjs battles.wasm

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const native = (await text(process.stdin)).trim().split("\n").map((line) => line.split(" "));

for (const [seed, digest] of native) {
  // WebAssembly's 64-bit integers arrive signed.
  const found = BigInt.asUintN(64, instance.exports.battle_digest(Number(seed)));
  assert.notEqual(found, 0n, `seed ${seed} failed to play`);
  assert.equal(found, BigInt(digest), `seed ${seed} differs`);
}
assert.equal(new Set(native.map(([, digest]) => digest)).size, native.length, "seeds repeat");
console.log(`${native.length} battles have the same checksums in WebAssembly as natively`);
