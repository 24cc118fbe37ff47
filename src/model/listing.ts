import type { QueuedPrd, QueuedSlice } from "../generated/schemas.ts";

/** A PRD that is its own slice is not listed again beneath itself, unless that slice will not run. */
export const slicesToList = ({ id, title, slices }: Pick<QueuedPrd, "id" | "title" | "slices">): QueuedSlice[] =>
  slices.filter((slice) => !(slices.length === 1 && slice.id === id && slice.title === title && slice.runs));
