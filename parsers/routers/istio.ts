import { z } from 'zod';
import type { RouterRule } from '../../src/kubernetes/objects.js';
import { metadata } from '../kubernetes/metadata.js';
import { count, opaque, pick, text } from '../kubernetes/schema.js';
import { backendOf, ruleOf } from './rule.js';

const destination = pick({ weight: count, destination: pick({ host: text, subset: text }) });
const routes = z.array(pick({ name: text, match: z.array(pick({ headers: opaque })), route: z.array(destination) }));

export const virtualServiceBody = pick({ spec: pick({ http: routes, tls: routes, tcp: routes }) }, { metadata });

export const istioRules = ({
  spec: { http = [], tls = [], tcp = [] } = {},
}: z.output<typeof virtualServiceBody>): RouterRule[] =>
  [...http, ...tls, ...tcp].map(({ name = null, match = [], route = [] }) =>
    ruleOf(
      name,
      match.length > 0 && match.every(({ headers }) => headers),
      // A lone destination needs no weight, and a host may be qualified.
      route.map(({ weight, destination: { host = '', subset } = {} }) =>
        backendOf(host.replace(/\..*/s, ''), weight ?? (route.length === 1 ? 100 : 0), subset),
      ),
    ),
  );
