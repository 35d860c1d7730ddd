// What is on show is held in the URL's hash, so that Back, a reload and a link that is sent on all keep it.

/** `workload` is a section's name, and `finding` a finding's id. A key that is empty or missing means the default. */
export type View = Partial<Record<string, string>>;

export const currentView = (): View => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function linkTo(view: View): string {
  const pairs = Object.entries(view).filter((pair): pair is [string, string] => Boolean(pair[1]));
  // A hash may hold slashes, and a workload's name reads better with them.
  return `#${new URLSearchParams(pairs).toString().replaceAll('%2F', '/')}`;
}

/** Notes a change that is already on show. Back skips it. */
export const amendView = (changes: View): void =>
  history.replaceState(null, '', linkTo({ ...currentView(), ...changes }));

/** Shows another view, from which Back returns. */
export function goTo(changes: View): void {
  const link = linkTo({ ...currentView(), ...changes });
  if (link !== linkTo(currentView())) history.pushState(null, '', link);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** Calls `show` now, and after `goTo`, Back, Forward or a click on a link. */
export function followView(show: (view: View) => void): void {
  addEventListener('popstate', () => show(currentView()));
  show(currentView());
}
