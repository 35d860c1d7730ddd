// What is on show is held in the URL's hash, so that Back, a reload and a link that is sent on all keep it.

/** `workload` is a section's name, and `finding` a finding's id. A key that is empty or missing means the default. */
export type View = Partial<Record<string, string>>;

export const currentView = (): View => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function linkTo(view: View): string {
  const pairs = Object.entries(view).filter((pair): pair is [string, string] => Boolean(pair[1]));
  // A hash may hold slashes, and a workload's name reads better with them.
  return `#${new URLSearchParams(pairs).toString().replaceAll('%2F', '/')}`;
}

/** Browsers refuse more than a few changes of the URL a second, which a key that is held down would make. */
const PAUSE_MS = 150;

let pending: View = {};
let timer: number | undefined;

function dropPending(): void {
  clearTimeout(timer);
  pending = {};
}

/** Notes a change that is already on show. Back skips it. */
export function amendView(changes: View): void {
  history.replaceState(null, '', linkTo({ ...currentView(), ...pending, ...changes }));
  dropPending();
}

/** The same, once the reader pauses. */
export function amendSoon(changes: View): void {
  Object.assign(pending, changes);
  clearTimeout(timer);
  timer = setTimeout(() => amendView({}), PAUSE_MS);
}

/** Shows another view, from which Back returns. */
export function goTo(changes: View): void {
  if (Object.keys(pending).length) amendView({});
  const link = linkTo({ ...currentView(), ...changes });
  if (link !== linkTo(currentView())) history.pushState(null, '', link);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Calls `show` now, and after `goTo`, Back, Forward or a click on a link. */
export function followView(show: (view: View) => void): void {
  addEventListener('popstate', () => {
    dropPending();
    show(currentView());
  });
  show(currentView());
}
