import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import type { PageData } from './data.js';

export interface Assets {
  script: string;
  style: string;
}

const escaped = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

const digest = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/**
 * One file, whose policy lets its own script and style run and nothing be fetched. The data is packed, so no log line
 * meets the HTML parser. `summary` is for previews that run no script.
 */
export function htmlOf(title: string, data: object, summary: string, { script, style }: Assets): string {
  const policy = `default-src 'none'; script-src ${digest(script)}; style-src ${digest(style)}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · rollout-replay</title>
<style>${style}</style>
</head>
<body>
<noscript><p>The chart needs JavaScript. This is the summary.</p><pre>${escaped(summary)}</pre></noscript>
<script id="data" type="application/gzip">${gzipSync(JSON.stringify(data)).toString('base64')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

export const documentOf = (data: PageData, summary: string, assets: Assets): string =>
  htmlOf(`${data.verdict.toUpperCase()} ${data.sections[0]?.name ?? ''}`, data, summary, assets);
