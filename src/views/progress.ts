import yoctoSpinner from "yocto-spinner";
import { oneLine } from "../core/text.ts";
import { truncate } from "./layout.ts";

const SPINNER_AFTER_MS = 150;
const LINE_EVERY_MS = 2000;

type ShowProgress = (message?: string) => void;

/** Shows the latest message once `delay` has passed, so that fast work shows nothing. */
function throttled(delay: number, show: (message: string) => void, clear?: () => void): ShowProgress {
  let timer: NodeJS.Timeout | undefined;
  let latest = "";
  let shown: string | undefined;
  return (message) => {
    if (message === undefined) {
      clearTimeout(timer);
      timer = shown = undefined;
      clear?.();
      return;
    }
    latest = message;
    timer ??= setTimeout(() => {
      timer = undefined;
      if (latest !== shown) show(oneLine(latest));
      shown = latest;
    }, delay).unref();
  };
}

/** A spinner on a terminal, and otherwise a plain line now and then. */
export function progressOn(stream: NodeJS.WriteStream): ShowProgress {
  // The spinner's own test for a terminal. Where that fails it prints every frame on a line of its own.
  if (!stream.isTTY || process.env.TERM === "dumb" || "CI" in process.env) {
    return throttled(LINE_EVERY_MS, (message) => stream.write(`${message}\n`));
  }
  const spinner = yoctoSpinner({ stream, handleSignals: false });
  return throttled(
    SPINNER_AFTER_MS,
    (message) => spinner.start(truncate(message, (stream.columns || 80) - 3)),
    () => spinner.stop(),
  );
}
