import { expect, test } from "vitest";
import { readEnds } from "../../src/git/blobs.ts";

test("git's output reads the same wherever a pipe splits it", async () => {
  const output = Buffer.from("ab blob 0\n\nx y missing\nab tree 3\na\nb\nab blob 6\n1\n3456\nab blob 10\n0123456789\n");
  for (let size = 1; size <= output.length; size++) {
    const stream = async (_args, _input, take) => {
      for (let at = 0; at < output.length; at += size) take(output.subarray(at, at + size));
    };
    const blobs = await readEnds({ stream }, ["empty", "x y", "folder", "small", "large"], 3);
    expect(blobs.map((blob) => blob && [blob.size, `${blob.bytes}`, blob.end?.toString()])).toEqual([
      [0, "", undefined],
      undefined,
      undefined,
      [6, "1\n3456", undefined],
      [10, "012", "789"],
    ]);
  }
});
