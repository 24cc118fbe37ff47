// Finds, by halving, the PRs that keep a list of them from passing together.

/** Says why these PRs fail when they are merged in this order, or nothing where they pass. */
export type Trial<T> = (pulls: T[]) => Promise<string | undefined>;

interface Culprit<T> {
  pull: T;
  why: string;
  /** The PR that it clashes with. Missing where it fails alone. */
  against?: T;
}

export interface Sifted<T> {
  passing: T[];
  culprits: Culprit<T>[];
  /** Why the base fails by itself. Then nothing is known about any PR. */
  baseFails?: string;
}

/** The index of the PR with which the list first fails. It fails as a whole, and passes with none. */
async function firstFailing<T>(pulls: T[], fails: Trial<T>): Promise<number> {
  let [passing, failing] = [0, pulls.length];
  while (failing - passing > 1) {
    const middle = (passing + failing) >> 1;
    if ((await fails(pulls.slice(0, middle))) === undefined) passing = middle;
    else failing = middle;
  }
  return failing - 1;
}

/** `trial` should keep its results, since it is asked again. A PR that `buildsOn` a culprit is in neither list. */
export async function sift<T>(all: T[], trial: Trial<T>, buildsOn: (pull: T, other: T) => boolean): Promise<Sifted<T>> {
  const [passing, culprits]: [T[], Culprit<T>[]] = [[], []];
  let rest = all;
  while (rest.length > 0 && (await trial([...passing, ...rest])) !== undefined) {
    const index = await firstFailing(rest, (some) => trial([...passing, ...some]));
    const pull = rest[index] as T;
    passing.push(...rest.slice(0, index));
    const alone = await trial([pull]);
    const baseFails = alone === undefined || passing.length > 0 ? undefined : await trial([]);
    if (baseFails !== undefined) return { passing: [], culprits: [], baseFails };
    const against =
      alone === undefined ? passing[await firstFailing(passing, (some) => trial([...some, pull]))] : undefined;
    const why = alone ?? (await trial([...passing.slice(0, passing.indexOf(against as T) + 1), pull])) ?? "";
    culprits.push({ pull, why, against });
    const held = [pull];
    for (const later of rest.slice(index + 1)) if (held.some((other) => buildsOn(later, other))) held.push(later);
    rest = rest.slice(index + 1).filter((later) => !held.includes(later));
  }
  return { passing: [...passing, ...rest], culprits };
}
