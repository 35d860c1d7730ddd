// Servers and proxies on loopback, and a folder for kubeconfigs. They last for one test.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, type ServerResponse, createServer as createPlain } from 'node:http';
import { createServer as createSecure } from 'node:https';
import { type AddressInfo, type Server, type Socket, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { onTestFinished } from 'vitest';
import { certificateFor } from './certificate.js';

/** Only the stand-in proxies know where it is. */
export const NAME = 'cluster.invalid';
export const SERVER = certificateFor(NAME);
export const CLIENT = certificateFor('deployer');
export const base64 = (text: string) => Buffer.from(text).toString('base64');

async function listen(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function tunnel(near: Duplex, port: number): void {
  const far = connect(port, '127.0.0.1').on('error', () => near.destroy());
  near
    .on('close', () => far.destroy())
    .pipe(far)
    .pipe(near);
}

export type Handler = (request: IncomingMessage, response: ServerResponse, count: number) => void;

export async function standIn(handler: Handler = (_, response) => response.end('{}'), scheme = 'https') {
  /** Of each request: who it is from, and how it came. */
  const seen: Record<string, unknown>[] = [];
  let via = {};
  function answer(request: IncomingMessage, response: ServerResponse): void {
    const identity = Object.entries(request.headersDistinct)
      .filter(([name]) => /^(authorization|impersonate-)/.test(name))
      .map(([name, values]) => [name, Buffer.from(String(values?.join('|')), 'latin1').toString()]);
    const client = (request.socket as Partial<TLSSocket>).getPeerCertificate?.().subject?.CN;
    seen.push({ ...Object.fromEntries(identity), ...(client && { client }), ...via });
    handler(request, response, seen.length);
  }
  const tls = { ...SERVER, requestCert: true, rejectUnauthorized: false };
  const port = await listen(scheme === 'https' ? createSecure(tls, answer) : createPlain(answer));
  const folder = mkdtempSync(join(tmpdir(), 'rollout-replay-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const server = `${scheme}://127.0.0.1:${port}`;

  function write(name: string, content: string | object): string {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
    return path;
  }

  return {
    seen,
    port,
    server,
    folder,
    write,
    /** Its cluster, user and context are all called `name`. */
    kubeconfig: ({
      name = 'staging',
      file = `${name}.yaml`,
      cluster = {},
      user = {},
      context = {},
      top = {},
    }: any = {}) =>
      write(file, {
        'current-context': name,
        contexts: [{ name, context: { cluster: name, user: name, ...context } }],
        clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(SERVER.cert), ...cluster } }],
        users: [{ name, user }],
        ...top,
      }),
    /** A user whose plug-in prints `status`: JavaScript, which sees `info` and the number of this `run`. */
    plugin(status: string, exec = {}) {
      const runs = write('runs', '');
      write(
        'bin/login',
        `#!${process.execPath}
        const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
        require('fs').appendFileSync(${JSON.stringify(runs)}, '.');
        const run = require('fs').statSync(${JSON.stringify(runs)}).size;
        console.log(JSON.stringify({ kind: info.kind, apiVersion: info.apiVersion, status: ${status} }));`,
      );
      const apiVersion = 'client.authentication.k8s.io/v1';
      return { exec: { apiVersion, command: './bin/login', interactiveMode: 'Never', args: null, env: null, ...exec } };
    },
    runs: () => readFileSync(join(folder, 'runs')).length,
    /** Whatever a proxy is asked for, it leads to this server. */
    async httpProxy(silent = false) {
      const proxy = createPlain().on('connect', ({ url, headers }, socket) => {
        if (silent) return;
        via = { proxied: url, login: headers['proxy-authorization'] };
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        tunnel(socket, port);
      });
      return `127.0.0.1:${await listen(proxy)}`;
    },
    async socksProxy() {
      const proxy = createServer((socket) =>
        socket.once('data', () => {
          socket.write(Buffer.from([5, 0]));
          socket.once('data', (request) => {
            via = { socks: request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, 8).join('.') };
            socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
            tunnel(socket, port);
          });
        }),
      );
      return `127.0.0.1:${await listen(proxy)}`;
    },
  };
}

export type StandIn = Awaited<ReturnType<typeof standIn>>;
