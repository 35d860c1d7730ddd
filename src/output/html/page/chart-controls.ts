// The chart's keys and buttons.
import { button, element, named } from './dom.js';

export const HINT = 'Click to choose a moment, drag to zoom. Keys: ← → moments, + − zoom, Shift ← → pan, 0 everything.';

export interface Moves {
  /** To the next moment, or to the one before. */
  step(by: 1 | -1): void;
  zoom(factor: number): void;
  /** By a share of what is in view. */
  pan(share: number): void;
  everything(): void;
}

export function listenToKeys(area: HTMLElement, moves: Moves): void {
  const keys: Record<string, () => void> = {
    ArrowLeft: () => moves.step(-1),
    ArrowRight: () => moves.step(1),
    'Shift ArrowLeft': () => moves.pan(-0.25),
    'Shift ArrowRight': () => moves.pan(0.25),
    '+': () => moves.zoom(0.5),
    '=': () => moves.zoom(0.5),
    '-': () => moves.zoom(2),
    '0': () => moves.everything(),
  };
  // A click on a mark would focus a button that the next drawing replaces.
  area.addEventListener('click', () => area.focus({ preventScroll: true }));
  area.addEventListener('keydown', (event) => {
    const act = (event.shiftKey ? keys[`Shift ${event.key}`] : undefined) ?? keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

export function controlsOf(moves: Moves, inView: HTMLElement): HTMLElement {
  const control = (name: string, face: string, act: () => void): HTMLElement =>
    named(name, button('control', act, face));
  return element(
    'div',
    'controls',
    inView,
    control('Previous moment', '←', () => moves.step(-1)),
    control('Next moment', '→', () => moves.step(1)),
    control('Zoom in', '+', () => moves.zoom(0.5)),
    control('Zoom out', '−', () => moves.zoom(2)),
    button('control', () => moves.everything(), 'Everything'),
  );
}
