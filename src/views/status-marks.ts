// A run as one mark, and a night as one phrase.
import type { Score, ShownRun } from "../generated/schemas.ts";
import { STANDINGS, type Tone } from "../model/standing.ts";
import { paint, type Style } from "./style.ts";

const STYLES: Record<Tone, Style> = {
  asks: "yellow",
  bad: "red",
  warn: "yellow",
  good: "green",
  live: "cyan",
  quiet: "dim",
};

export const markOf = ({ standing }: ShownRun): string =>
  paint(STYLES[STANDINGS[standing].tone], STANDINGS[standing].mark);

const SCORE: [keyof Score, (n: number) => string][] = [
  ["toMerge", () => "to merge"],
  ["needYou", (n) => (n === 1 ? "needs you" : "need you")],
  ["halted", () => "halted"],
  ["missed", () => "missed"],
  ["underWay", () => "under way"],
  ["booked", () => "booked"],
  ["over", () => "done"],
  ["unknown", () => "unknown"],
];

export const scoreWords = (score: Partial<Score>): string =>
  SCORE.flatMap(([key, words]) => (score[key] ? `${score[key]} ${words(score[key])}` : [])).join(", ");
