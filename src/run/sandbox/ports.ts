// Ports of this machine that `sandbox.hosts` lists, such as a database's. On Linux a confined command has a loopback of
// its own, so each port is carried in: socat listens on it there, and passes connections to afk through a unix socket.
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { shellWord } from "../../core/text.ts";

export const localPorts = (hosts: string[]): number[] => [
  ...new Set(hosts.flatMap((host) => host.match(/^(?:localhost|127\.0\.0\.1):(\d+)$/)?.[1] ?? []).map(Number)),
];

export interface Relays {
  /** Shell lines to run within the sandbox before a command. They end once each port is open there. */
  script: string;
  close(): void;
}

function listenWithin(port: number, socket: string): string {
  const listening = `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")} 00000000:0000 0A`;
  const relay = `socat TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=128 ${shellWord(`UNIX-CONNECT:${socket}`)}`;
  const wait = `for _ in $(seq 200); do grep -q '${listening}' /proc/net/tcp && break; sleep 0.02; done`;
  return `( ${relay} </dev/null >/dev/null 2>&1 & ${wait} )\n`;
}

/** `folder` is one that commands can read. On macOS they share this machine's loopback, and need no relay. */
export async function openRelays(hosts: string[], folder: string): Promise<Relays> {
  const open = new Set<Socket>();
  const relays = (process.platform === "linux" ? localPorts(hosts) : []).map((port) => {
    const server = createServer({ allowHalfOpen: true }, (inside) => {
      const outside = connect({ host: "localhost", port, allowHalfOpen: true });
      for (const [from, to] of [
        [inside, outside],
        [outside, inside],
      ] as const) {
        open.add(from);
        from
          .on("error", () => to.destroy())
          .on("close", () => open.delete(from))
          .unref()
          .pipe(to);
      }
    });
    const socket = join(folder, String(port));
    return { server: server.listen(socket).unref(), line: listenWithin(port, socket) };
  });
  await Promise.all(relays.map(({ server }) => server.listening || once(server, "listening")));
  return {
    script: relays.map(({ line }) => line).join(""),
    close() {
      for (const { server } of relays) server.close();
      for (const socket of open) socket.destroy();
    },
  };
}
