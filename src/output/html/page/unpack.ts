/** The data that the document carries. */
export function unpack<Data>(): Promise<Data> {
  const base64 = document.getElementById('data')?.textContent ?? '';
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).json() as Promise<Data>;
}
