const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type StopSignal = (typeof SIGNALS)[number];
type Handler = (signal: StopSignal) => void;

const handlers: Handler[] = [];
const dispatch = (signal: NodeJS.Signals): void => handlers.at(-1)?.(signal as StopSignal);

/**
 * Sends Ctrl-C, `kill` and a closed terminal to this handler alone, which then decides when the process ends.
 * The function that is returned gives them back to whoever had them before.
 */
export function takeSignals(handler: Handler): () => void {
  if (handlers.push(handler) === 1) for (const signal of SIGNALS) process.on(signal, dispatch);
  return () => {
    const at = handlers.lastIndexOf(handler);
    if (at >= 0) handlers.splice(at, 1);
    if (handlers.length === 0) for (const signal of SIGNALS) process.off(signal, dispatch);
  };
}
